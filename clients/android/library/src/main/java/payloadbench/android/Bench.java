package payloadbench.android;

import android.content.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import payloadbench.codec.Workload.Operation;

/** Measures trials against one another, and pushes the figures to their run. */
public final class Bench {
  private final Context context;
  private final Server server;
  private final int rounds;

  /** Each round gives one sample of each metric. A verdict needs several. */
  public Bench(Context context, Server server, int rounds) {
    if (rounds < 1) {
      throw new IllegalArgumentException("There must be at least one round, not " + rounds);
    }
    this.context = context;
    this.server = server;
    this.rounds = rounds;
  }

  /** Returns how many results it pushed. Call it off the main thread. */
  public int measure(List<Trial> trials) throws IOException, JSONException {
    List<Timer> timers = new ArrayList<>();
    for (Trial trial : trials) {
      if (trial.isActive()) {
        addTimers(trial, timers);
      }
    }
    for (Timer timer : timers) {
      attempt(timer, true);
    }
    for (int round = 0; round < rounds; round++) {
      // So that a phone's growing warmth is shared out.
      Collections.shuffle(timers);
      for (Timer timer : timers) {
        attempt(timer, false);
      }
    }
    return push(trials);
  }

  private void addTimers(Trial trial, List<Timer> timers) throws IOException {
    if (trial.work.codec == null) {
      timers.add(new LoopTimer(trial, "compress_gzip", Operation.COMPRESS));
      timers.add(new LoopTimer(trial, "decompress_gzip", Operation.DECOMPRESS));
      return;
    }
    timers.add(new LoopTimer(trial, "decode_read", Operation.DECODE_READ));
    timers.add(new LoopTimer(trial, "decode", Operation.DECODE));
    timers.add(new LoopTimer(trial, "build_encode", Operation.BUILD_ENCODE));
    timers.add(new LoopTimer(trial, "encode", Operation.ENCODE));
    timers.add(new RequestTimer(trial, server, false));
    timers.add(new RequestTimer(trial, server, true));
  }

  private static void attempt(Timer timer, boolean warmingUp) {
    if (!timer.trial().isActive()) {
      return;
    }
    try {
      if (warmingUp) {
        timer.warmUp();
      } else {
        timer.sample();
      }
    } catch (Exception | LinkageError | VirtualMachineError error) {
      timer.trial().skip("It failed on the device: " + error);
    }
  }

  private int push(List<Trial> trials) throws IOException, JSONException {
    JSONArray results = new JSONArray();
    JSONArray skipped = new JSONArray();
    for (Trial trial : trials) {
      trial.report(results, skipped);
    }
    server.push(
        new JSONObject()
            .put("pushId", UUID.randomUUID().toString())
            .put("device", Device.describe(context))
            .put("results", results)
            .put("skipped", skipped));
    return results.length();
  }
}
