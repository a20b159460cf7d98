import type { Runner } from "./runner";
import { casePath, type Server, type TestCase } from "./server";
import type { Trial } from "./trials";

export interface Sample {
  trial: Trial;
  metric: string;
  ns: number;
}

// Above this, one request a round is steady enough, and more would only cost the owner data.
const SMALL_MESSAGE = 100_000;

/** The messages that a round requests. Every format of a payload gets the same ones. */
export function requestedIndexes(each: TestCase, cases: TestCase[]): number[] {
  const largest = Math.max(
    ...cases
      .filter(({ payload, items }) => payload === each.payload && items === each.items)
      .map(({ bytes, messages }) => bytes / messages),
  );
  const count = largest > SMALL_MESSAGE ? 1 : 3;
  return Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * each.messages) / count));
}

/**
 * One round of request_to_model. All formats take turns, with and without gzip, in an order that
 * reverses each time, so that a change in the network meets them all alike. `warm` says that
 * an earlier round has asked for every address.
 */
export async function timeRequests(
  server: Server,
  runId: string,
  pairs: [Trial, Runner][],
  warm: boolean,
): Promise<Sample[]> {
  const cases = pairs.map(([trial]) => trial.case);
  const turns = pairs.flatMap(([trial, runner]) =>
    [false, true].map((gzip) => ({
      trial,
      runner,
      metric: gzip ? "request_to_model_gzip" : "request_to_model",
      urls: requestedIndexes(trial.case, cases).map((index) =>
        server.url(casePath(runId, trial.case, "message", { index: `${index}`, gzip: `${gzip}` })),
      ),
      ns: 0,
    })),
  );
  const send = ({ trial, runner }: (typeof turns)[number], url: string) =>
    runner.call("request", trial.id, url, server.token);

  // A worker's first request sets up its network code, and an address's first fills the server's
  // cache. Neither is timed.
  const used = new Set<Runner>();
  for (const turn of turns) {
    const unseen = warm ? turn.urls.slice(0, used.has(turn.runner) ? 0 : 1) : new Set(turn.urls);
    for (const url of unseen) await send(turn, url);
    used.add(turn.runner);
  }
  if (Math.random() < 0.5) turns.reverse();
  const repeats = Math.max(0, ...turns.map(({ urls }) => urls.length));
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const turn of turns.reverse()) {
      const url = turn.urls[repeat];
      if (!url) continue;
      const { ns, http } = await send(turn, url);
      turn.ns += ns / turn.urls.length;
      turn.trial.httpVersion ||= http;
    }
  }
  return turns;
}
