package payloadbench.runner;

import payloadbench.codec.Witness;
import payloadbench.codec.Workload;

/** What a codec wrote and read, for the conductor to judge. */
final class Evidence extends Witness {
  private static final int ENCODED = 1;
  private static final int DECOMPRESSED = 2;
  private static final int DOUBLES = 3;
  private static final int INTEGERS = 4;
  private static final int STRINGS = 5;
  private static final int BLOBS = 6;

  private final Reply reply = new Reply();

  static Reply of(Workload work) throws Exception {
    Evidence evidence = new Evidence();
    for (int index = 0; index < work.messages.length; index++) {
      if (work.codec == null) {
        byte[] packed = work.compression.compress(work.messages[index]);
        evidence.reply.bytes(ENCODED, packed);
        evidence.reply.bytes(DECOMPRESSED, work.compression.decompress(packed));
      } else {
        evidence.reply.bytes(ENCODED, work.codec.encode(work.codec.build(work.values[index])));
        work.codec.visit(work.codec.decode(work.messages[index]), evidence);
      }
    }
    return evidence.reply;
  }

  @Override
  public void take(long value) {
    reply.signed(INTEGERS, value);
  }

  @Override
  public void take(double value) {
    reply.real(DOUBLES, value);
  }

  @Override
  public void take(String value) {
    reply.text(STRINGS, value);
  }

  @Override
  protected void take(byte[] value) {
    reply.bytes(BLOBS, value);
  }
}
