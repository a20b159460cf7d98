package payloadbench.runner;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import sun.management.HotspotThreadMBean;
import sun.management.ManagementFactoryHelper;

/**
 * The CPU time of this thread and of the garbage collector. The process's own clock would do, but
 * Java reads it in steps of 10 ms, and it counts the compiler too.
 */
final class Stopwatch {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final HotspotThreadMBean INTERNAL =
      ManagementFactoryHelper.getHotspotThreadMBean();
  private static final CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();
  private static final boolean CPU_CLOCK = THREADS.isCurrentThreadCpuTimeSupported();

  // The dear readings come first, and in `stop` last.
  private final long compilingMs = COMPILER.getTotalCompilationTime();
  private final long collectorNs = collectorNs();
  private final long wallNs = System.nanoTime();
  private final long threadNs = threadNs();

  /** A Greeting. */
  static Reply selfTest() {
    long step = Long.MAX_VALUE;
    for (int trial = 0; trial < 5; trial++) {
      long before = threadNs();
      long after = before;
      while (after == before) {
        after = threadNs();
      }
      step = Math.min(step, after - before);
    }
    // Loads what the first real reading would.
    new Stopwatch().stop();
    return new Reply().flag(1, CPU_CLOCK).real(2, step);
  }

  /** A Timing. */
  Reply stop() {
    long thread = threadNs() - threadNs;
    long wall = System.nanoTime() - wallNs;
    long collector = collectorNs() - collectorNs;
    boolean compiled = COMPILER.getTotalCompilationTime() != compilingMs;
    return new Reply().real(1, thread + collector).real(2, wall).flag(3, compiled);
  }

  private static long threadNs() {
    return CPU_CLOCK ? THREADS.getCurrentThreadCpuTime() : System.nanoTime();
  }

  /** The serial collector does all its work on this one thread. */
  private static long collectorNs() {
    return CPU_CLOCK ? INTERNAL.getInternalThreadCpuTimes().get("VM Thread") : 0;
  }
}
