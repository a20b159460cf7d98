package payloadbench.codec;

import java.math.BigInteger;

/** Uses each value it is given, cheaply, so that no compiler can leave out the work behind it. */
public final class Sink {
  // Several places, since a compiler drops a store that the next one overwrites.
  private final Object[] kept = new Object[4];
  private int next;
  private long sum;

  public void take(long value) {
    sum += value;
  }

  public void take(double value) {
    sum += Double.doubleToRawLongBits(value);
  }

  public void take(boolean value) {
    sum += value ? 1 : 0;
  }

  public void take(String value) {
    keep(value);
  }

  public void take(BigInteger value) {
    keep(value);
  }

  public void takeUnsigned(long value) {
    sum += value;
  }

  /** Bytes, in whichever class the library holds them. */
  public void takeBytes(Object value) {
    keep(value);
  }

  public void keep(Object value) {
    kept[next++ & 3] = value;
  }
}
