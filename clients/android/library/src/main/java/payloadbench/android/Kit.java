package payloadbench.android;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import payloadbench.codec.Codec;
import payloadbench.codec.Compression;
import payloadbench.codec.Inputs;
import payloadbench.codec.Workload;

/** The codecs and test data of a downloaded project, as its kit.json lists them. */
public final class Kit {
  /** One payload and sweep point at a time, to spare memory. Returns the number of results. */
  public int measureWith(Bench bench) throws Exception {
    JSONArray points = new JSONObject(new String(read("kit.json"), UTF_8)).getJSONArray("points");
    int results = 0;
    for (JSONObject point : objects(points)) {
      List<Trial> trials = new ArrayList<>();
      Integer items = point.isNull("items") ? null : point.getInt("items");
      for (JSONObject listed : objects(point.getJSONArray("encodings"))) {
        byte[][] messages = Inputs.messages(read(listed.getString("messages")));
        Object[] values = Inputs.values(read(listed.getString("values")));
        Encoding encoding =
            new Encoding(point.getString("payload"), items, listed.getString("format"), messages);
        for (JSONObject codec : objects(listed.getJSONArray("codecs"))) {
          trials.add(trial(codec, encoding, values));
        }
      }
      results += bench.measure(trials);
    }
    return results;
  }

  private static Trial trial(JSONObject listed, Encoding encoding, Object[] values)
      throws JSONException {
    String id = listed.getString("id");
    Object program;
    try {
      program = Class.forName(listed.getString("program")).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      return new Trial(id, encoding, null).skip("It could not start on the device: " + cause);
    }
    Workload work =
        program instanceof Codec codec
            ? new Workload(codec, encoding.messages, values)
            : new Workload((Compression) program, encoding.messages);
    return new Trial(id, encoding, work)
        .describe(
            listed.getString("library"), listed.getString("version"), listed.getBoolean("lossy"));
  }

  private static List<JSONObject> objects(JSONArray array) throws JSONException {
    List<JSONObject> objects = new ArrayList<>();
    for (int index = 0; index < array.length(); index++) {
      objects.add(array.getJSONObject(index));
    }
    return objects;
  }

  private static byte[] read(String name) throws IOException {
    InputStream in = Kit.class.getResourceAsStream("/payloadbench/" + name);
    if (in == null) {
      throw new FileNotFoundException(name + " is missing. Download the project from a run's page.");
    }
    return Server.readAll(in);
  }
}
