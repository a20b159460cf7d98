import type { Schemas } from "@/api/types";
import type { Codec } from "./runner";
import { casePath, type Server, type TestCase } from "./server";

export type Kit = Schemas["Kit"];

/** One codec on one case, and what has been learnt about it. */
export interface Trial {
  id: number;
  codec: Codec;
  case: TestCase;
  messages: Uint8Array;
  values: Uint8Array;
  /** By metric: ns a message, one for each round. */
  samples: Record<string, number[]>;
  /** Unset until it has been verified. */
  lossy?: boolean;
  /** Why it is measured no further. */
  failure?: string;
  httpVersion?: string;
}

const GZIP: Codec = { id: "browser/gzip", library: "CompressionStream", version: "", code: null };
// Each stream costs a fraction of a millisecond to set up, so a pass over more takes too long.
const MOST_GZIPPED_MESSAGES = 2000;

export function sameCase(a: Omit<Kit["cases"][number], "values_file">, b: TestCase): boolean {
  return a.payload === b.payload && a.items === b.items && a.format === b.format;
}

/** Fetches what measuring `cases` takes. `get` is given each address, and may retry it. */
export async function downloadTrials(
  runId: string,
  kit: Kit,
  cases: TestCase[],
  get: Server["bytes"],
): Promise<{ script: string; trials: Trial[] }> {
  const files = new Map<string, Promise<Uint8Array>>();
  const file = (name: string) => {
    const content = files.get(name) ?? get(`/runs/${runId}/browser-kit/${name}`);
    files.set(name, content);
    return content;
  };
  const text = async (name: string) => new TextDecoder().decode(await file(name));
  const codecs = await Promise.all(
    kit.codecs.map(async (codec) => ({
      ...codec,
      code: { library: await text(codec.library_file), program: await text(codec.program_file) },
    })),
  );

  const trials: Trial[] = [];
  for (const each of cases) {
    const staged = kit.cases.find((other) => sameCase(other, each));
    if (!staged) continue;
    const messages = await get(casePath(runId, each, "messages"));
    const add = (codec: Codec, values: Uint8Array) =>
      trials.push({ id: trials.length, codec, case: each, messages, values, samples: {} });
    for (const codec of codecs.filter(({ format }) => format === each.format)) {
      add(codec, await file(staged.values_file));
    }
    if (canGzip(each)) add(GZIP, new Uint8Array());
  }
  return { script: await text(kit.runner_file), trials };
}

function canGzip({ messages }: TestCase): boolean {
  return "CompressionStream" in globalThis && messages <= MOST_GZIPPED_MESSAGES;
}
