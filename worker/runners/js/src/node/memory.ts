// Both figures count the JavaScript heap and what lives outside it on its behalf: the contents of
// buffers, and long strings. Scratch space that C code frees before it returns is not seen.
import { GCProfiler, getHeapStatistics, setFlagsFromString } from "node:v8";
import type { Loop } from "../loop";

// Enough to drown what the measuring itself allocates, and the heap's own unsteadiness.
const ENOUGH_BYTES = 2_000_000;
const MOST_COPIES = 20_000;
const WARM_UP_MS = 30;

function used(): number {
  const heap = getHeapStatistics();
  return heap.used_heap_size + heap.external_memory;
}

function usedAfterCollecting(): number {
  if (!globalThis.gc) throw new Error("Measuring memory needs node --expose-gc");
  globalThis.gc();
  return used();
}

/** Buffers are otherwise freed by another thread, at moments that no counter would catch. */
export function withPromptFreeing<T>(measure: () => T): T {
  setFlagsFromString("--no-concurrent-array-buffer-sweeping");
  try {
    usedAfterCollecting();
    return measure();
  } finally {
    setFlagsFromString("--concurrent-array-buffer-sweeping");
  }
}

/** Bytes held by one decoded message. Each gets its own input, which stays only if it is used. */
export function retained(
  messages: Uint8Array[],
  decode: (bytes: Uint8Array) => unknown,
  allocatedByOne: number,
): number {
  const length = messages.reduce((sum, message) => sum + message.length, 0) / messages.length;
  const copies = Math.min(MOST_COPIES, ENOUGH_BYTES / Math.max(allocatedByOne, length, 1));
  // At least three, and whole passes, so that every message weighs the same.
  const count = Math.ceil(Math.max(copies, 3) / messages.length) * messages.length;
  // The median, since V8 now and then frees something of its own between the two collections.
  const readings = [0, 1, 2].map(() => heldByEach(messages, decode, count));
  return readings.sort((a, b) => a - b)[1] as number;
}

function heldByEach(
  messages: Uint8Array[],
  decode: (bytes: Uint8Array) => unknown,
  count: number,
): number {
  const held = Array.from({ length: count + 1 }, (_, i) => {
    const message = messages[i % messages.length] as Uint8Array;
    const own = Buffer.allocUnsafeSlow(message.length);
    own.set(message);
    return decode(own);
  });
  // Letting go shows what was held, without the code and caches that decoding leaves behind.
  const holding = usedAfterCollecting();
  // The last copy stays, since the library or a stale register may well be holding it too.
  held.fill(null, 0, count);
  return (holding - usedAfterCollecting()) / (held.length - 1);
}

/** Bytes allocated by one of the `calls` in a pass, once the compiler has had its say. */
export function allocated(loop: Loop, calls: number): number {
  const deadline = performance.now() + WARM_UP_MS;
  do loop(1);
  while (performance.now() < deadline);
  const passes = Math.ceil(Math.min(MOST_COPIES / calls, ENOUGH_BYTES / allocatedBy(loop, 1)));
  // Compiling allocates too, and only ever adds.
  return Math.min(allocatedBy(loop, passes), allocatedBy(loop, passes)) / (passes * calls);
}

function allocatedBy(loop: Loop, passes: number): number {
  const profiler = new GCProfiler();
  profiler.start();
  const before = used();
  loop(passes);
  let bytes = used() - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
    bytes += beforeGC.heapStatistics.externalMemory - afterGC.heapStatistics.externalMemory;
  }
  return Math.max(bytes, 1);
}
