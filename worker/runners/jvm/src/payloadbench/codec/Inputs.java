package payloadbench.codec;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads test data. It uses no library, so that none is loaded or warmed up before its turn. */
public final class Inputs {
  private final ByteBuffer in;

  private Inputs(ByteBuffer in) {
    this.in = in;
  }

  /** Messages that are each preceded by their length in four bytes, little endian. */
  public static byte[][] messages(byte[] framed) {
    Inputs inputs = new Inputs(ByteBuffer.wrap(framed).order(ByteOrder.LITTLE_ENDIAN));
    List<byte[]> messages = new ArrayList<>();
    while (inputs.in.hasRemaining()) {
      messages.add(inputs.bytes(inputs.in.getInt()));
    }
    return messages.toArray(new byte[0][]);
  }

  /** The {@link Plain} values in a MessagePack array. */
  public static Object[] values(byte[] packed) {
    return Plain.list(new Inputs(ByteBuffer.wrap(packed)).value()).toArray();
  }

  /** One plain value, from MessagePack in base64. */
  public static Object constant(String base64) {
    return new Inputs(ByteBuffer.wrap(Base64.getDecoder().decode(base64))).value();
  }

  private Object value() {
    int head = in.get() & 0xff;
    if (head < 0x80 || head >= 0xe0) {
      return (long) (byte) head;
    } else if (head < 0x90) {
      return map(head & 0x0f);
    } else if (head < 0xa0) {
      return list(head & 0x0f);
    } else if (head < 0xc0) {
      return text(head & 0x1f);
    }
    return switch (head) {
      case 0xc0 -> null;
      case 0xc2, 0xc3 -> head == 0xc3;
      case 0xc4, 0xc5, 0xc6 -> bytes(length(head - 0xc4));
      case 0xca -> (double) in.getFloat();
      case 0xcb -> in.getDouble();
      case 0xcc, 0xcd, 0xce -> Integer.toUnsignedLong(length(head - 0xcc));
      case 0xcf -> unsigned(in.getLong());
      case 0xd0 -> (long) in.get();
      case 0xd1 -> (long) in.getShort();
      case 0xd2 -> (long) in.getInt();
      case 0xd3 -> in.getLong();
      case 0xd9, 0xda, 0xdb -> text(length(head - 0xd9));
      case 0xdc, 0xdd -> list(length(head - 0xdb));
      case 0xde, 0xdf -> map(length(head - 0xdd));
      default -> throw new IllegalArgumentException("Not a plain value: " + head);
    };
  }

  /** An unsigned number of one, two or four bytes. */
  private int length(int width) {
    return width == 0 ? in.get() & 0xff : width == 1 ? in.getShort() & 0xffff : in.getInt();
  }

  private static Object unsigned(long bits) {
    return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private String text(int length) {
    return new String(bytes(length), StandardCharsets.UTF_8);
  }

  private List<Object> list(int size) {
    List<Object> list = new ArrayList<>(size);
    for (int index = 0; index < size; index++) {
      list.add(value());
    }
    return list;
  }

  private Map<Object, Object> map(int size) {
    Map<Object, Object> map = new LinkedHashMap<>(Plain.capacity(size));
    for (int index = 0; index < size; index++) {
      Object key = value();
      // Then a literal in `build` finds its key without comparing characters.
      map.put(key instanceof String text ? text.intern() : key, value());
    }
    return map;
  }
}
