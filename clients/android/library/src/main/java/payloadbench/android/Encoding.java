package payloadbench.android;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** One payload of the run, at one sweep point, in one format. */
public final class Encoding {
  final String payload;
  final Integer items;
  final String format;
  final byte[][] messages;
  /** Lets the server check that these are the run's own bytes. */
  final String sha256;

  /** {@code items} is null for the payload as uploaded. */
  public Encoding(String payload, Integer items, String format, byte[][] messages)
      throws NoSuchAlgorithmException {
    this.payload = payload;
    this.items = items;
    this.format = format;
    this.messages = messages;
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    for (byte[] message : messages) {
      digest.update(message);
    }
    this.sha256 = String.format("%064x", new BigInteger(1, digest.digest()));
  }

  /** The index of the message whose size is nearest the mean, which stands for all in requests. */
  int typical() {
    double mean = 0;
    for (byte[] message : messages) {
      mean += (double) message.length / messages.length;
    }
    int best = 0;
    for (int index = 1; index < messages.length; index++) {
      if (Math.abs(messages[index].length - mean) < Math.abs(messages[best].length - mean)) {
        best = index;
      }
    }
    return best;
  }
}
