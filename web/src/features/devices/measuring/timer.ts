import type { Operation, Runner } from "./runner";
import type { Trial } from "./trials";

const MS = 1e6;
// A reading is off by up to a step either way, and the errors of several batches cancel.
const CLOCK_STEPS = 25;
const SHORTEST_BATCH = 8 * MS;
const BATCHES = 4;
const REWARM_BATCHES = 2;
const WARM_UP = 100 * MS;
const WARM_UP_CAP = 1000 * MS;
// Warm-up goes on while batches still gain this much.
const STILL_WARMING = 0.05;
// Cold caches are lost in a pass this long, and discarding one would double its cost.
const LONG_PASS = 20 * MS;

/** Times one operation of one trial within one round. */
export class Timer {
  batches = 0;
  private passes = 1;
  private passNs = 0;
  private timedNs = 0;

  constructor(
    readonly trial: Trial,
    readonly metric: string,
    private readonly operation: Operation,
    private readonly runner: Runner,
  ) {}

  /** Runs until steady, and finds how many passes make a batch. */
  async warmUp(): Promise<void> {
    const step = this.runner.clockStepNs;
    const batchNs = Math.max(SHORTEST_BATCH, CLOCK_STEPS * step);
    // The browser's gzip is native code, which has nothing to compile.
    const [least, cap] = this.trial.codec.code ? [WARM_UP, WARM_UP_CAP] : [0, 0];
    const history: number[] = [];
    for (let spent = 0; !history.length || spent < (steady(history) ? least : cap); ) {
      const took = Math.max(await this.run(false), step);
      spent += took;
      this.passNs = took / this.passes;
      if (took >= batchNs / 2) history.push(this.passNs);
      this.passes = Math.ceil(batchNs / this.passNs);
    }
    this.batches = this.passNs < LONG_PASS ? BATCHES : 1;
  }

  /** A later case can make the engine throw away the code that it compiled for this one. */
  async rewarm(): Promise<void> {
    if (!this.trial.codec.code || this.passNs >= LONG_PASS) return;
    for (let batch = 0; batch < REWARM_BATCHES; batch++) await this.run(false);
  }

  async runBatch(): Promise<void> {
    this.timedNs += await this.run(this.passNs < LONG_PASS);
  }

  /** The mean, since a median would hide the collector's share. */
  sample(): number {
    return this.timedNs / (this.batches * this.passes * this.trial.case.messages);
  }

  private run(discardFirst: boolean): Promise<number> {
    return this.runner.call("time", this.trial.id, this.operation, this.passes, discardFirst);
  }
}

/** One entry a batch, shuffled so that each timer's batches spread over the whole round. */
export function interleave(timers: Timer[]): Timer[] {
  return timers
    .flatMap((timer) =>
      Array.from({ length: timer.batches }, (_, index) => ({
        at: (index + Math.random()) / timer.batches,
        timer,
      })),
    )
    .sort((a, b) => a.at - b.at)
    .map(({ timer }) => timer);
}

function steady(history: number[]): boolean {
  const [earlier, latest] = [history.slice(0, -2), history.slice(-2)];
  return earlier.length > 0 && Math.min(...latest) >= Math.min(...earlier) * (1 - STILL_WARMING);
}
