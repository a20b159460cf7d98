package payloadbench.android;

import payloadbench.codec.Workload.Operation;

/** Times an operation by the wall clock, which also sees waits for the garbage collector. */
final class LoopTimer implements Timer {
  private static final double BATCH_NS = 20e6;
  // Warm-up ends once this long has passed with no gain of 5%, or at the cap.
  private static final double STEADY_NS = 100e6;
  private static final double CAP_NS = 2e9;

  private final Trial trial;
  private final String metric;
  private final Operation operation;
  private int passes = 1;

  LoopTimer(Trial trial, String metric, Operation operation) {
    this.trial = trial;
    this.metric = metric;
    this.operation = operation;
  }

  @Override
  public Trial trial() {
    return trial;
  }

  @Override
  public void warmUp() throws Exception {
    trial.work.prepare(operation);
    double best = Double.MAX_VALUE;
    double steady = 0;
    for (double spent = 0; spent < CAP_NS && steady < STEADY_NS; ) {
      double took = time();
      double pass = took / passes;
      spent += took;
      steady = pass < best * 0.95 ? 0 : steady + took;
      best = Math.min(best, pass);
      // A first call is too slow to go by.
      passes = (int) Math.max(1, Math.min(BATCH_NS / pass, passes * 100.0));
    }
  }

  @Override
  public void sample() throws Exception {
    if (passes > 1) {
      // Another codec has just had the caches.
      trial.work.run(operation, 1);
    }
    trial.add(metric, time() / passes / trial.work.messages.length);
  }

  private double time() throws Exception {
    long began = System.nanoTime();
    trial.work.run(operation, passes);
    return Math.max(1, System.nanoTime() - began);
  }
}
