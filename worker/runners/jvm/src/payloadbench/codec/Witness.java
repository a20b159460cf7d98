package payloadbench.codec;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;

/** Takes what a {@link Sink} takes, to show that every value was read. */
public abstract class Witness {
  public abstract void take(long value);

  public abstract void take(double value);

  public abstract void take(String value);

  protected abstract void take(byte[] value);

  public final void take(boolean value) {
    take(value ? 1 : 0);
  }

  public final void take(BigInteger value) {
    if (value.bitLength() < Long.SIZE) {
      take(value.longValue());
    } else {
      take(value.toString());
    }
  }

  public final void takeUnsigned(long value) {
    take(new BigInteger(Long.toUnsignedString(value)));
  }

  public final void takeBytes(Object value) {
    if (value instanceof byte[] bytes) {
      take(bytes);
    } else if (value instanceof ByteBuffer buffer) {
      take(Plain.copy(buffer));
    } else if (value instanceof UUID id) {
      ByteBuffer buffer = ByteBuffer.allocate(16).putLong(id.getMostSignificantBits());
      take(buffer.putLong(id.getLeastSignificantBits()).array());
    } else {
      take(ofByteString(value));
    }
  }

  /** Protobuf and Okio each have a ByteString, and neither library is on this class path. */
  private static byte[] ofByteString(Object value) {
    Class<?> type = value.getClass();
    while (!type.getSimpleName().equals("ByteString")) {
      type = type.getSuperclass();
    }
    try {
      return (byte[]) type.getMethod("toByteArray").invoke(value);
    } catch (ReflectiveOperationException error) {
      throw new IllegalArgumentException(error);
    }
  }
}
