// The Node runner. It serves one codec, as protos/runner.proto describes.
import { join } from "node:path";
import { once } from "../format-case";
import { type Case, firstDecode, loadCase } from "./cases";
import { CLOCK, timed } from "./clock";
import { OPERATION_NAMES, type Reply, type Request, receive, send, type Time } from "./contract";

// A runner that is only tried for a moment need not prepare its heap.
const HALF_A_WARM_UP_NS = 50e6;

let library: unknown;
let timedNs = 0;
const cases = new Map<number, Case>();

/** Makes about 40 MB of garbage, so that no batch pays for using a page for the first time. */
const touchYoungGeneration = once(() => {
  let last: number[] = [];
  for (let made = 0; made < 5000; made++) last = new Array(1000);
  // If the next collection came within a call, V8 might decide that its objects are born old.
  globalThis.gc?.({ type: "minor" });
  return last;
});

function answer(request: Request): Reply {
  switch (request.kind) {
    case "hello":
      library = require(join(__dirname, "node", `${request.hello.codec.split("/")[1]}.cjs`));
      return { greeting: CLOCK };
    case "firstDecode":
      return { timing: firstDecode(library, request.firstDecode) };
    case "load":
      cases.set(request.load.id, loadCase(library, request.load));
      return {};
    case "verify":
      return { evidence: loaded(request.verify.caseId).verify() };
    case "time":
      return time(request.time);
    case "measureMemory":
      return { memory: loaded(request.measureMemory.caseId).memory() };
    default:
      throw new Error("The request is of a kind that this runner does not know");
  }
}

function time({ caseId, operation, passes, discardFirst }: Time): Reply {
  const name = OPERATION_NAMES[operation] ?? String(operation);
  const loop = loaded(caseId).loops[name]?.();
  if (!loop) throw new Error(`This codec has no operation ${name}`);
  if (timedNs > HALF_A_WARM_UP_NS) touchYoungGeneration();
  if (discardFirst) loop(1);
  const timing = timed(() => loop(passes));
  timedNs += timing.ns;
  return { timing };
}

function loaded(id: number): Case {
  const found = cases.get(id);
  if (!found) throw new Error(`Case ${id} is not loaded`);
  return found;
}

function serve(): void {
  const request = receive();
  if (!request) return;
  try {
    send(answer(request));
  } catch (error) {
    send({ error: String(error).split("\n")[0] });
  }
  // Node finishes freeing native objects only when the event loop turns.
  setImmediate(serve);
}

serve();
