// The runner in a Web Worker.
import { smallestStep } from "../clock-step";
import { type Case, formatCase, gzipCase } from "./cases";
import type { Answer, Call, Calls } from "./protocol";

// The only clock that a page has. Browsers coarsen it to between 0.1 ms and 1 ms.
const now = (): number => performance.now() * 1e6;

let codec: { library: unknown; program: string } | null = null;
const cases = new Map<number, Case>();

const calls: Calls = {
  hello(code) {
    codec = code && { ...code, library: new Function(`${code.library}\nreturn library;`)() };
    return smallestStep(now);
  },

  load(caseId, messages, values) {
    cases.set(
      caseId,
      codec ? formatCase(codec.library, codec.program, messages, values) : gzipCase(messages),
    );
  },

  verify: async (caseId) => loaded(caseId).isLossy(),

  async time(caseId, operation, passes, discard) {
    const loop = await loaded(caseId).loops[operation]?.();
    if (!loop) throw new Error(`This codec has no operation ${operation}`);
    if (discard) await loop(1);
    const start = now();
    await loop(passes);
    return now() - start;
  },

  async request(caseId, url, token) {
    const { use } = loaded(caseId);
    const init: RequestInit = { cache: "no-store", headers: { authorization: `Bearer ${token}` } };
    const start = now();
    const response = await fetch(url, init);
    if (!response.ok) throw new Error(`The server answered with status ${response.status}`);
    use?.(new Uint8Array(await response.arrayBuffer()));
    const ns = now() - start;
    // This request's own entry may be yet to come, and an earlier one used the same protocol.
    const entry = performance.getEntriesByType("resource").pop() as PerformanceResourceTiming;
    return { ns, http: entry?.nextHopProtocol ?? "" };
  },
};

function loaded(id: number): Case {
  const found = cases.get(id);
  if (!found) throw new Error(`Case ${id} is not loaded`);
  return found;
}

async function answer({ name, values }: Call): Promise<Answer> {
  try {
    return { result: await Reflect.apply(calls[name], calls, values) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<Call>) => self.postMessage(await answer(data));
