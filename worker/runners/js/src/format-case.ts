// One payload in one format, with the loops that time it. Node and browsers share this.
import { splitFrames } from "./frames";
import { type Loop, makeLoop } from "./loop";
import { compile, type Program } from "./program";
import { isWide, parseValues, splitStaged } from "./values";

export type FormatOperation = "DECODE_READ" | "DECODE" | "BUILD_ENCODE" | "ENCODE";

export interface FormatCase {
  program: Program;
  messages: Uint8Array[];
  /** These three prepare their results when first asked. `exactValues` suit no one library. */
  values(): unknown[];
  exactValues(): unknown[];
  loops: Record<FormatOperation, () => Loop>;
}

// Cases share a program, as an application's calls do, so that it warms up once.
const programs = new Map<string, Program>();

/** Compiles now, and returns the step that sets the program up. */
export function prepareProgram(library: unknown, source: string, wide: boolean): () => Program {
  const key = `${wide} ${source}`;
  const known = programs.get(key);
  if (known) return () => known;
  const factory = compile<Program>(source);
  return () => {
    const program = factory(library, wide);
    programs.set(key, program);
    return program;
  };
}

export function loadFormatCase(
  library: unknown,
  source: string,
  framed: Uint8Array,
  staged: Uint8Array,
): FormatCase {
  const [patches, json] = splitStaged(staged);
  const program = prepareProgram(library, source, isWide(patches))();
  const { build, encode, decode, read } = program;
  const messages = splitFrames(framed);
  const values = once(() => parseValues(json, patches, program));
  const objects = () => values().map((value) => build(value));
  return {
    program,
    messages,
    values,
    exactValues: () => parseValues(json, patches, {}),
    loops: {
      DECODE_READ: once(() => makeLoop(messages, decode, read)),
      DECODE: once(() => makeLoop(messages, decode)),
      BUILD_ENCODE: once(() => makeLoop(values(), build, encode)),
      ENCODE: once(() => makeLoop(objects(), encode)),
    },
  };
}

export function once<T extends object>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
