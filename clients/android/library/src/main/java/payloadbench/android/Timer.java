package payloadbench.android;

/** Takes the samples of one metric of one trial. */
interface Timer {
  Trial trial();

  void warmUp() throws Exception;

  void sample() throws Exception;
}
