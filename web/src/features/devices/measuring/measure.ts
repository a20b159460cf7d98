import { type Device, loadPushType, preparePush } from "./push";
import { untilAnswered } from "./retry";
import { type Method, Round } from "./round";
import type { TestCase } from "./server";
import { downloadTrials, type Kit, type Trial } from "./trials";

export interface Job extends Omit<Method, "scriptUrl"> {
  kit: Kit;
  cases: TestCase[];
  device: Device;
}

export interface Status {
  activity: string;
  fraction: number;
  /** Rounds thrown away because the page was hidden. */
  discarded: number;
  /** Why a round has no request times, if one has none. */
  requestFailure?: string;
  trials: Trial[];
}

export function roundsOf(quick: boolean): number {
  return quick ? 3 : 6;
}

/** Measures this browser and pushes the results: after each round, and for certain at the end. */
export async function measure(
  job: Job,
  signal: AbortSignal,
  onStatus: (status: Status) => void,
): Promise<void> {
  let status: Status = { activity: "", fraction: 0, discarded: 0, trials: [] };
  const report = (change: Partial<Status>) => {
    status = { ...status, ...change };
    onStatus(status);
  };
  const patiently = <T>(attempt: () => Promise<T>, doing: string) =>
    untilAnswered(attempt, signal, () => report({ activity: `No connection. ${doing} again…` }));
  const get = (path: string) => patiently(() => job.server.bytes(path), "Downloading");

  report({ activity: "Downloading the test data" });
  const pushType = await loadPushType(await get("/results.proto"));
  const { script, trials } = await downloadTrials(job.runId, job.kit, job.cases, get);
  const scriptUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const rounds = roundsOf(job.quick);
  try {
    for (let done = 0; done < rounds; ) {
      if (document.hidden) report({ activity: "Paused until this page is visible" });
      await visible();
      const active = trials.filter((trial) => !trial.failure);
      const round = new Round({ ...job, scriptUrl }, active, (activity, fraction) =>
        report({
          activity: `Round ${done + 1} of ${rounds}: ${activity}`,
          fraction: (done + fraction) / rounds,
        }),
      );
      if (!(await ranInView(round, signal))) {
        report({ discarded: status.discarded + 1 });
        continue;
      }
      round.keep();
      done += 1;
      if (round.requestFailure) report({ requestFailure: round.requestFailure });
      report({ activity: "Sending the results", fraction: done / rounds, trials: [...trials] });
      const push = preparePush(job, pushType, job.device, trials);
      if (done === rounds) await patiently(push, "Sending the results");
      // The next push holds all that this one does, so only a refusal need stop the measuring.
      else await push().catch((error) => (error.refused ? Promise.reject(error) : null));
    }
  } finally {
    URL.revokeObjectURL(scriptUrl);
  }
}

/** False if the page was hidden meanwhile: a browser then slows it down or freezes it. */
async function ranInView(round: Round, signal: AbortSignal): Promise<boolean> {
  signal.throwIfAborted();
  let interrupted = false;
  const interrupt = () => {
    interrupted = true;
    round.stop();
  };
  document.addEventListener("visibilitychange", interrupt);
  signal.addEventListener("abort", interrupt);
  try {
    await round.run();
  } finally {
    round.stop();
    document.removeEventListener("visibilitychange", interrupt);
    signal.removeEventListener("abort", interrupt);
  }
  signal.throwIfAborted();
  return !interrupted;
}

async function visible(): Promise<void> {
  while (document.hidden) {
    await new Promise((resolve) =>
      document.addEventListener("visibilitychange", resolve, { once: true }),
    );
  }
}
