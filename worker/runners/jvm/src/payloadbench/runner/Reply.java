package payloadbench.runner;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Writes a message of runner.proto, field by field. */
final class Reply {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  Reply flag(int field, boolean value) {
    varint(field << 3);
    varint(value ? 1 : 0);
    return this;
  }

  Reply signed(int field, long value) {
    varint(field << 3);
    varint(value << 1 ^ value >> 63);
    return this;
  }

  Reply real(int field, double value) {
    varint(field << 3 | 1);
    long bits = Double.doubleToRawLongBits(value);
    for (int shift = 0; shift < Long.SIZE; shift += 8) {
      out.write((int) (bits >> shift));
    }
    return this;
  }

  Reply bytes(int field, byte[] value) {
    varint(field << 3 | 2);
    varint(value.length);
    out.writeBytes(value);
    return this;
  }

  Reply text(int field, String value) {
    return bytes(field, value.getBytes(StandardCharsets.UTF_8));
  }

  Reply message(int field, Reply value) {
    return bytes(field, value.toBytes());
  }

  byte[] toBytes() {
    return out.toByteArray();
  }

  private void varint(long value) {
    for (; (value & ~0x7fL) != 0; value >>>= 7) {
      out.write((int) value | 0x80);
    }
    out.write((int) value);
  }
}
