package payloadbench.runner;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A message of runner.proto, read by hand because Protobuf's library is one of those measured. */
final class Fields {
  private final Map<Integer, Long> numbers = new HashMap<>();
  private final Map<Integer, List<byte[]>> blocks = new HashMap<>();

  /** Requests hold only varints and length-delimited fields. */
  Fields(byte[] message) {
    ByteBuffer in = ByteBuffer.wrap(message);
    while (in.hasRemaining()) {
      int tag = (int) varint(in);
      long number = varint(in);
      if ((tag & 7) == 0) {
        numbers.put(tag >> 3, number);
      } else {
        byte[] block = new byte[(int) number];
        in.get(block);
        blocks.putIfAbsent(tag >> 3, new ArrayList<>());
        blocks.get(tag >> 3).add(block);
      }
    }
  }

  /** The number of the one field that a request has. */
  int kind() {
    return blocks.keySet().iterator().next();
  }

  Fields message(int field) {
    return new Fields(blocks.get(field).get(0));
  }

  int number(int field) {
    return numbers.getOrDefault(field, 0L).intValue();
  }

  String text(int field) {
    return texts(field).get(0);
  }

  List<String> texts(int field) {
    List<String> texts = new ArrayList<>();
    for (byte[] block : blocks.getOrDefault(field, List.of())) {
      texts.add(new String(block, StandardCharsets.UTF_8));
    }
    return texts;
  }

  private static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
