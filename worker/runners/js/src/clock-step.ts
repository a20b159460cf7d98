/** The smallest of a few steps that the clock is seen to take. */
export function smallestStep(now: () => number): number {
  let smallest = Number.POSITIVE_INFINITY;
  for (let steps = 0, last = now(); steps < 5; ) {
    const next = now();
    if (next > last) {
      smallest = Math.min(smallest, next - last);
      steps++;
    }
    last = next;
  }
  return smallest;
}
