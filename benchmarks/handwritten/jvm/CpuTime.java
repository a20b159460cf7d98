package loops;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Has JMH report the CPU time of the program and of the collector, and not of the compiler. */
public class CpuTime implements InternalProfiler {
  private long began;

  public String getDescription() {
    return "CPU time for one call";
  }

  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    began = now();
  }

  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    double ns = (double) (now() - began) / result.getMetadata().getAllOps();
    return List.of(new ScalarResult("cpu", ns, "ns/op", AggregationPolicy.AVG));
  }

  private static long now() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long program = Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum();
    var internal = sun.management.ManagementFactoryHelper.getHotspotThreadMBean();
    return program + internal.getInternalThreadCpuTimes().get("VM Thread");
  }
}
