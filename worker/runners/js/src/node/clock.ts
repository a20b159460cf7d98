import { smallestStep } from "../clock-step";
import type { Timing } from "./contract";

// A coarser CPU clock would need batches too long to interleave.
const COARSEST_STEP_NS = 100_000;

const wallNs = (): number => Number(process.hrtime.bigint());

// The whole process, so the collector's helper threads count. `threadCpuUsage` ticks every 4 ms.
function cpuNs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}

const cpuStep = smallestStep(cpuNs);
const cpuClock = cpuStep <= COARSEST_STEP_NS;
const now = cpuClock ? cpuNs : wallNs;

export const CLOCK = { cpuClock, clockStepNs: cpuClock ? cpuStep : smallestStep(wallNs) };

export function timed(work: () => void): Timing {
  const wallStart = wallNs();
  const start = now();
  work();
  return { ns: now() - start, wallNs: wallNs() - wallStart };
}
