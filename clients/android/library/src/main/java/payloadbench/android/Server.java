package payloadbench.android;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.net.URLEncoder;
import java.util.zip.GZIPInputStream;
import org.json.JSONException;
import org.json.JSONObject;

/** The run that a device link leads to. */
public final class Server {
  /** The only version that Android's HttpURLConnection speaks. */
  static final String HTTP_VERSION = "http/1.1";

  private static final int ATTEMPTS = 8;
  private static final int TIMEOUT_MS = 60_000;

  /** The server said no, and would say so again. */
  public static final class RefusedException extends IOException {
    RefusedException(String message) {
      super(message);
    }
  }

  private final String api;
  private final String token;
  private final String run;

  /** Fails at once if the link does not work, rather than after minutes of measuring. */
  public Server(String address, String token) throws IOException, JSONException {
    this.api = address.replaceAll("/+$", "") + "/api/v1";
    this.token = token;
    byte[] link = withRetries(3, "/device-link", null);
    this.run = "/runs/" + new JSONObject(new String(link, UTF_8)).getString("run_id");
  }

  /** Sends a Push of results.proto until it is answered. Its id makes a repeat harmless. */
  public void push(JSONObject push) throws IOException {
    withRetries(ATTEMPTS, run + "/device-results", push.toString().getBytes(UTF_8));
  }

  String pathOf(Encoding encoding, int index, boolean gzip) throws IOException {
    return run
        + ("/test-data/" + encoding.format + "/message?index=" + index + "&gzip=" + gzip)
        + ("&payload=" + URLEncoder.encode(encoding.payload, "UTF-8"))
        + (encoding.items == null ? "" : "&items=" + encoding.items);
  }

  private byte[] withRetries(int attempts, String path, byte[] body) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return request(path, body);
      } catch (IOException error) {
        if (error instanceof RefusedException || attempt == attempts) {
          throw error;
        }
      }
      try {
        Thread.sleep(250L << attempt);
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }

  /** One GET, or with a body one POST. The connection stays open for the next. */
  byte[] request(String path, byte[] body) throws IOException {
    HttpURLConnection http = (HttpURLConnection) new URL(api + path).openConnection();
    http.setConnectTimeout(TIMEOUT_MS);
    http.setReadTimeout(TIMEOUT_MS);
    http.setUseCaches(false);
    http.setRequestProperty("Authorization", "Bearer " + token);
    // Naming it stops Android from inflating by itself, so every platform takes the path below.
    http.setRequestProperty("Accept-Encoding", "gzip");
    if (body != null) {
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/json");
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    int status = http.getResponseCode();
    InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream();
    boolean packed = "gzip".equals(http.getContentEncoding());
    byte[] reply = in == null ? new byte[0] : readAll(packed ? new GZIPInputStream(in, 8192) : in);
    if (status / 100 == 2) {
      return reply;
    }
    String problem = "The server answered " + status + ": " + new String(reply, UTF_8);
    throw status == 429 || status >= 500 ? new IOException(problem) : new RefusedException(problem);
  }

  static byte[] readAll(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] chunk = new byte[8192];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        bytes.write(chunk, 0, count);
      }
      return bytes.toByteArray();
    }
  }
}
