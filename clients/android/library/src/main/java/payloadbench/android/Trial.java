package payloadbench.android;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import payloadbench.codec.Workload;

/** One codec on one encoding, and the samples that have been taken of it. */
public final class Trial {
  final Encoding encoding;
  /** Null if the trial is skipped from the start. */
  final Workload work;

  private final String codec;
  private final Map<String, List<Double>> samples = new LinkedHashMap<>();
  private String library;
  private String version;
  private boolean lossy;
  private String failure;

  /** {@code codec} is a platform, a slash and a name, such as "android/moshi". */
  public Trial(String codec, Encoding encoding, Workload work) {
    this.codec = codec;
    this.encoding = encoding;
    this.work = work;
  }

  /** {@code lossy} says that the library changes a value of this encoding. */
  public Trial describe(String library, String version, boolean lossy) {
    this.library = library;
    this.version = version;
    this.lossy = lossy;
    return this;
  }

  /** Leaves the trial out, with a reason for the run's page. */
  public Trial skip(String reason) {
    failure = reason;
    return this;
  }

  boolean isActive() {
    return failure == null;
  }

  void add(String metric, double ns) {
    samples.computeIfAbsent(metric, key -> new ArrayList<>()).add(ns);
  }

  /** Adds its Results, or else its Skip. */
  void report(JSONArray results, JSONArray skipped) throws JSONException {
    if (failure != null) {
      skipped.put(subject().put("reason", failure));
      return;
    }
    for (Map.Entry<String, List<Double>> series : samples.entrySet()) {
      boolean isRequest = series.getKey().startsWith(RequestTimer.METRIC);
      results.put(
          subject()
              .put("library", library)
              .put("version", version)
              .put("metric", series.getKey())
              .put("unit", "ns")
              .put("samples", new JSONArray(series.getValue()))
              .put("sha256", encoding.sha256)
              .put("lossy", lossy)
              .put("httpVersion", isRequest ? Server.HTTP_VERSION : null));
    }
  }

  private JSONObject subject() throws JSONException {
    return new JSONObject()
        .put("payload", encoding.payload)
        .put("items", encoding.items)
        .put("format", encoding.format)
        .put("codec", codec);
  }
}
