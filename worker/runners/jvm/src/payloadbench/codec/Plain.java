package payloadbench.codec;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Plain values, from which every codec builds: Map, List, String, byte[], Boolean, Double, Long,
 * and BigInteger above a long's range.
 */
public final class Plain {
  private Plain() {}

  public static Map<?, ?> map(Object value) {
    return (Map<?, ?>) value;
  }

  public static List<?> list(Object value) {
    return (List<?>) value;
  }

  public static int toInt(Object value) {
    return ((Number) value).intValue();
  }

  public static long toLong(Object value) {
    return ((Number) value).longValue();
  }

  public static float toFloat(Object value) {
    return ((Number) value).floatValue();
  }

  public static double toDouble(Object value) {
    return ((Number) value).doubleValue();
  }

  public static BigInteger toBigInteger(Object value) {
    return value instanceof BigInteger big ? big : BigInteger.valueOf(toLong(value));
  }

  public static UUID toUuid(Object value) {
    ByteBuffer buffer = ByteBuffer.wrap((byte[]) value);
    return new UUID(buffer.getLong(), buffer.getLong());
  }

  /** The bytes that a view of a message stands for. */
  public static byte[] copy(ByteBuffer view) {
    byte[] bytes = new byte[view.remaining()];
    view.duplicate().get(bytes);
    return bytes;
  }

  /** A capacity at which a hash table holds this many entries without growing. */
  public static int capacity(int entries) {
    return entries + entries / 3 + 1;
  }

  @SuppressWarnings("unchecked")
  public static <T> T cast(Object value) {
    return (T) value;
  }
}
