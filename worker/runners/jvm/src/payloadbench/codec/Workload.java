package payloadbench.codec;

/** A program with its test data. Each operation is one pass over all the messages. */
public final class Workload {
  /** In the order of their numbers in runner.proto. */
  public enum Operation {
    DECODE_READ,
    DECODE,
    BUILD_ENCODE,
    ENCODE,
    COMPRESS,
    DECOMPRESS
  }

  /** A field, so that whatever it was given may be looked at later for all a compiler knows. */
  public final Sink sink = new Sink();

  public final Codec codec;
  public final Compression compression;
  public final byte[][] messages;
  public final Object[] values;

  private Object[] built;
  private byte[][] packed;

  public Workload(Codec codec, byte[][] messages, Object[] values) {
    this.codec = codec;
    this.compression = null;
    this.messages = messages;
    this.values = values;
  }

  public Workload(Compression compression, byte[][] messages) {
    this.codec = null;
    this.compression = compression;
    this.messages = messages;
    this.values = null;
  }

  /** Makes what the operation starts from. Returns whether that was still to do. */
  public boolean prepare(Operation operation) throws Exception {
    if (operation == Operation.ENCODE && built == null) {
      Object[] made = new Object[values.length];
      for (int index = 0; index < made.length; index++) {
        made[index] = codec.build(values[index]);
      }
      built = made;
      return true;
    }
    if (operation == Operation.DECOMPRESS && packed == null) {
      byte[][] made = new byte[messages.length][];
      for (int index = 0; index < made.length; index++) {
        made[index] = compression.compress(messages[index]);
      }
      packed = made;
      return true;
    }
    return false;
  }

  /** Each loop has a method of its own, which is compiled without regard to the others. */
  public void run(Operation operation, int passes) throws Exception {
    for (int pass = 0; pass < passes; pass++) {
      switch (operation) {
        case DECODE_READ -> decodeRead();
        case DECODE -> decode();
        case BUILD_ENCODE -> buildEncode();
        case ENCODE -> encode();
        case COMPRESS -> compress();
        case DECOMPRESS -> decompress();
      }
    }
  }

  private void decodeRead() throws Exception {
    for (byte[] message : messages) {
      codec.read(codec.decode(message), sink);
    }
  }

  private void decode() throws Exception {
    for (byte[] message : messages) {
      sink.keep(codec.decode(message));
    }
  }

  private void buildEncode() throws Exception {
    for (Object value : values) {
      sink.keep(codec.encode(codec.build(value)));
    }
  }

  private void encode() throws Exception {
    for (Object message : built) {
      sink.keep(codec.encode(message));
    }
  }

  private void compress() throws Exception {
    for (byte[] message : messages) {
      sink.keep(compression.compress(message));
    }
  }

  private void decompress() throws Exception {
    for (byte[] message : packed) {
      sink.keep(compression.decompress(message));
    }
  }
}
