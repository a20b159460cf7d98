package payloadbench.codec;

/** One library's code for one schema. Its constructor sets up the parser. */
public interface Codec {
  /** Turns a {@link Plain} value into the library's objects. */
  Object build(Object plain) throws Exception;

  byte[] encode(Object message) throws Exception;

  Object decode(byte[] bytes) throws Exception;

  /** Touches every value of a decoded message. */
  void read(Object message, Sink sink);

  /** The same code as {@link #read}, kept apart so that verifying does not sway the compiler. */
  void visit(Object message, Witness witness);
}
