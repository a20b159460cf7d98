package payloadbench.android;

import android.util.Log;
import java.io.IOException;
import java.util.Arrays;
import payloadbench.codec.Codec;

/** Times a message from its request being sent to its last value being read. */
final class RequestTimer implements Timer {
  static final String METRIC = "request_to_model";

  private static final int LARGE_BYTES = 100_000;

  private final Trial trial;
  private final Server server;
  private final String metric;
  private final String path;
  private final byte[] message;

  RequestTimer(Trial trial, Server server, boolean gzip) throws IOException {
    int index = trial.encoding.typical();
    this.trial = trial;
    this.server = server;
    this.metric = gzip ? METRIC + "_gzip" : METRIC;
    this.path = server.pathOf(trial.encoding, index, gzip);
    this.message = trial.encoding.messages[index];
  }

  @Override
  public Trial trial() {
    return trial;
  }

  /** The first request also makes the server load and compress the message. */
  @Override
  public void warmUp() {
    byte[] received = fetch();
    if (received != null && !Arrays.equals(received, message)) {
      throw new IllegalStateException("The server's message is not this one. Is it another run?");
    }
  }

  @Override
  public void sample() throws Exception {
    // Opens the connection again if the server has closed it meanwhile.
    if (fetch() == null) {
      return;
    }
    Codec codec = trial.work.codec;
    int requests = message.length > LARGE_BYTES ? 1 : 3;
    long began = System.nanoTime();
    for (int request = 0; request < requests; request++) {
      byte[] received = fetch();
      if (received == null) {
        return;
      }
      codec.read(codec.decode(received), trial.work.sink);
    }
    trial.add(metric, (double) (System.nanoTime() - began) / requests);
  }

  /** Null if the network failed, which costs a sample and is no fault of the codec's. */
  private byte[] fetch() {
    try {
      return server.request(path, null);
    } catch (IOException error) {
      Log.w("Payloadbench", "A request failed", error);
      return null;
    }
  }
}
