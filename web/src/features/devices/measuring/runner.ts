import type { Answer, Calls, Code } from "../../../../../worker/runners/js/src/browser/protocol";

export type { Operation } from "../../../../../worker/runners/js/src/browser/protocol";

export interface Codec {
  id: string;
  library: string;
  version: string;
  /** Null for the browser's own gzip. */
  code: Code | null;
}

const PATIENCE_SECONDS = 120;

/** A fresh Web Worker, which is a browser's nearest thing to a fresh process. */
export class Runner {
  clockStepNs = 0;
  private readonly worker: Worker;
  private failure?: Error;
  private fail = (_: Error) => {};

  constructor(scriptUrl: string) {
    this.worker = new Worker(scriptUrl);
    this.worker.onerror = (event) => this.close(new Error(event.message || "The worker crashed."));
  }

  async start(codec: Codec): Promise<void> {
    this.clockStepNs = await this.call("hello", codec.code);
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...values: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.failure) return Promise.reject(this.failure);
    const timeout = setTimeout(
      () => this.close(new Error(`It gave no answer within ${PATIENCE_SECONDS} s.`)),
      PATIENCE_SECONDS * 1000,
    );
    return new Promise<Awaited<ReturnType<Calls[Name]>>>((resolve, reject) => {
      this.fail = reject;
      this.worker.onmessage = ({ data }: MessageEvent<Answer>) =>
        "error" in data ? reject(new Error(data.error)) : resolve(data.result as never);
      this.worker.postMessage({ name, values });
    }).finally(() => clearTimeout(timeout));
  }

  close(reason = new Error("The worker was stopped.")): void {
    this.failure ??= reason;
    this.worker.terminate();
    this.fail(reason);
  }
}
