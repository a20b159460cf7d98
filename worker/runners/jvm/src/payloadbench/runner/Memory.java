package payloadbench.runner;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import payloadbench.codec.Workload;
import payloadbench.codec.Workload.Operation;

/** Bytes for one message. None of the libraries keeps anything outside the heap, but zlib. */
final class Memory {
  private static final int RETAINED = 1;
  private static final int ALLOCATED = 2;
  // Enough copies to drown whatever else the heap gains or loses meanwhile.
  private static final long HELD_BYTES = 2 << 20;
  private static final int MOST_HELD = 20_000;

  private Memory() {}

  static Reply of(Workload work) throws Exception {
    if (work.codec == null) {
      return new Reply().real(ALLOCATED, allocated(work, Operation.DECOMPRESS));
    }
    double allocated = allocated(work, Operation.DECODE_READ);
    return new Reply().real(RETAINED, retained(work)).real(ALLOCATED, allocated);
  }

  private static double allocated(Workload work, Operation operation) throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    work.prepare(operation);
    work.run(operation, 1);
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run(operation, 1);
    return (double) (threads.getCurrentThreadAllocatedBytes() - before) / work.messages.length;
  }

  private static double retained(Workload work) throws Exception {
    long size = 1;
    for (byte[] message : work.messages) {
      size += message.length;
    }
    long copies = Math.max(1, Math.min(HELD_BYTES / size, MOST_HELD / work.messages.length));
    Object[] held = new Object[(int) copies * work.messages.length];
    long before = liveBytes();
    for (int index = 0; index < held.length; index++) {
      // A copy counts for as long as the message points into it.
      held[index] = work.codec.decode(work.messages[index % work.messages.length].clone());
    }
    // A parser that is used again may still point at its last input.
    work.codec.decode(work.messages[0]);
    long after = liveBytes();
    Reference.reachabilityFence(held);
    return Math.max(0, (double) (after - before) / held.length);
  }

  private static long liveBytes() {
    Runtime runtime = Runtime.getRuntime();
    System.gc();
    return runtime.totalMemory() - runtime.freeMemory();
  }
}
