import { smallestStep } from "../clock-step";
import type { Timing } from "./contract";

// A coarser CPU clock would need batches too long to interleave.
const COARSEST_STEP_NS = 100_000;

const wallNs = (): number => Number(process.hrtime.bigint());

// The main thread's time, which is what a caller waits for. The compiler's threads would add noise.
function cpuNs(): number {
  // Linux counts a thread's time in 4 ms ticks, but asking for the process's brings it up to date.
  process.cpuUsage();
  const { user, system } = process.threadCpuUsage();
  return (user + system) * 1000;
}

// Node has had `threadCpuUsage` since 22.19.
const cpuStep = "threadCpuUsage" in process ? smallestStep(cpuNs) : Number.POSITIVE_INFINITY;
const cpuClock = cpuStep <= COARSEST_STEP_NS;
const now = cpuClock ? cpuNs : wallNs;

export const CLOCK = { cpuClock, clockStepNs: cpuClock ? cpuStep : smallestStep(wallNs) };

export function timed(work: () => void): Timing {
  const wallStart = wallNs();
  const start = now();
  work();
  return { ns: now() - start, wallNs: wallNs() - wallStart };
}
