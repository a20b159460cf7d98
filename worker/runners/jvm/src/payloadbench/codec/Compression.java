package payloadbench.codec;

import java.io.IOException;

public interface Compression {
  byte[] compress(byte[] bytes) throws IOException;

  byte[] decompress(byte[] packed) throws IOException;
}
