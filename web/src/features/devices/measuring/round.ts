import { type Sample, timeRequests } from "./requests";
import { type Codec, type Operation, Runner } from "./runner";
import type { Server } from "./server";
import { interleave, Timer } from "./timer";
import type { Trial } from "./trials";

export interface Method {
  server: Server;
  runId: string;
  scriptUrl: string;
  quick: boolean;
  requests: boolean;
  gzipLevel: number;
}

// The only level that a browser compresses at.
const BROWSER_GZIP_LEVEL = 6;

/** A fresh worker for each codec, and one sample of each metric from it. */
export class Round {
  requestFailure?: string;
  /** Nothing reaches the trials until `keep`, since a round may yet be discarded. */
  private readonly samples: Sample[] = [];
  private readonly failures = new Map<Trial, string>();
  private readonly runners = new Map<Codec, Runner>();
  private stopped = false;

  constructor(
    private readonly method: Method,
    private readonly trials: Trial[],
    private readonly report: (activity: string, fraction: number) => void,
  ) {}

  async run(): Promise<void> {
    const timers: Timer[] = [];
    for (const [index, trial] of this.trials.entries()) {
      this.report(`warming up ${trial.codec.id}`, (0.5 * index) / this.trials.length);
      await this.attempt(trial, async () => void timers.push(...(await this.prepare(trial))));
    }
    for (const timer of timers) await this.attempt(timer.trial, () => timer.rewarm());
    const batches = interleave(timers);
    for (const [index, timer] of batches.entries()) {
      // The page draws on the same processor, so it is told little while the clock runs.
      if (index % 16 === 0) this.report("timing", 0.5 + (0.35 * index) / batches.length);
      await this.attempt(timer.trial, () => timer.runBatch());
    }
    for (const timer of timers) {
      this.samples.push({ trial: timer.trial, metric: timer.metric, ns: timer.sample() });
    }
    if (this.method.requests) await this.request();
  }

  /** Ends the workers, and with them whatever `run` is waiting for. */
  stop(): void {
    this.stopped = true;
    for (const runner of this.runners.values()) runner.close();
  }

  keep(): void {
    for (const [trial, reason] of this.failures) trial.failure = reason;
    for (const { trial, metric, ns } of this.samples) {
      // A reading of zero says only that the clock was too coarse.
      if (!trial.failure && ns > 0) trial.samples[metric] = [...(trial.samples[metric] ?? []), ns];
    }
  }

  private async prepare(trial: Trial): Promise<Timer[]> {
    let runner = this.runners.get(trial.codec);
    if (!runner) {
      runner = new Runner(this.method.scriptUrl);
      this.runners.set(trial.codec, runner);
      await runner.start(trial.codec);
    }
    await runner.call("load", trial.id, trial.messages, trial.values);
    trial.lossy ??= await runner.call("verify", trial.id);
    const timers = Object.entries(this.operations(trial.codec)).map(
      ([metric, operation]) => new Timer(trial, metric, operation, runner),
    );
    for (const timer of timers) await timer.warmUp();
    return timers;
  }

  private operations(codec: Codec): Record<string, Operation> {
    if (!codec.code) {
      const comparable = this.method.gzipLevel === BROWSER_GZIP_LEVEL;
      return { decompress_gzip: "DECOMPRESS", ...(comparable && { compress_gzip: "COMPRESS" }) };
    }
    const rest = { decode: "DECODE", encode: "ENCODE" } as const;
    return {
      decode_read: "DECODE_READ",
      build_encode: "BUILD_ENCODE",
      ...(!this.method.quick && rest),
    };
  }

  private async request(): Promise<void> {
    const pairs = this.trials.flatMap((trial): [Trial, Runner][] => {
      const runner = this.runners.get(trial.codec);
      return runner && trial.codec.code && !this.failures.has(trial) ? [[trial, runner]] : [];
    });
    const warm = pairs.every(([trial]) => trial.samples.request_to_model);
    this.report("timing requests", 0.85);
    try {
      this.samples.push(
        ...(await timeRequests(this.method.server, this.method.runId, pairs, warm)),
      );
    } catch (error) {
      this.requestFailure = (error as Error).message;
      // The network failed, which is no codec's fault. The round has no request times at all,
      // since some without the others would not be paired.
    }
  }

  private async attempt(trial: Trial, step: () => Promise<void>): Promise<void> {
    if (this.stopped || this.failures.has(trial)) return;
    try {
      await step();
    } catch (error) {
      this.failures.set(trial, `${trial.codec.id} failed: ${(error as Error).message}`);
    }
  }
}
