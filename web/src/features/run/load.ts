import { read, type Source } from "@/api/source";
import { forPage, visitorApi } from "@/server/api";
import { questionOf, readChoices } from "./choices";

/** What the server renders a run's page from, so that the verdict is in the first paint. */
export async function loadRun(source: Source, address: string, query: string) {
  const client = await visitorApi();
  const question = questionOf(readChoices(new URLSearchParams(query)));
  const [run, analysis] = await Promise.all([
    forPage(query ? `${address}?${query}` : address, read(source, "", { client })),
    read(source, "/analysis", { client, query: { ...question, wait: 0 } }).catch(() => undefined),
  ]);
  const endpoints = run?.options.split
    ? await read(source, "/endpoints", { client, query: question }).catch(() => undefined)
    : undefined;
  const loaded = { run, analysis, endpoints, question };
  // As text, thousands of measurements cross to the browser much faster than as props.
  return { ...loaded, first: JSON.stringify(loaded) };
}
