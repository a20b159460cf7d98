// What the conductor can ask about one case.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type FormatCase, loadFormatCase, once, prepareProgram } from "../format-case";
import { splitFrames } from "../frames";
import { type Loop, makeLoop } from "../loop";
import { type Compressor, compile, type Leaf } from "../program";
import { isWide, splitStaged } from "../values";
import { timed } from "./clock";
import type { CaseFiles, Evidence, Memory, Timing } from "./contract";
import { allocated, retained, withPromptFreeing } from "./memory";

export interface Case {
  /** By the operation's name in runner.proto. */
  loops: Record<string, () => Loop>;
  verify(): Evidence;
  memory(): Memory;
}

export function loadCase(library: unknown, files: CaseFiles): Case {
  const [source, framed] = [readSource(files), readFileSync(files.messages)];
  if (files.values) {
    return formatCase(loadFormatCase(library, source, framed, readFileSync(files.values)));
  }
  return compressionCase(compile<Compressor>(source)(library, false), splitFrames(framed));
}

export function firstDecode(library: unknown, files: CaseFiles): Timing {
  const message = splitFrames(readFileSync(files.messages))[0] as Uint8Array;
  const [patches] = splitStaged(readFileSync(files.values));
  const setUp = prepareProgram(library, readSource(files), isWide(patches));
  return timed(() => {
    const program = setUp();
    program.read(program.decode(message));
  });
}

function formatCase(loaded: FormatCase): Case {
  const { program, messages, values, loops } = loaded;
  return {
    loops,
    verify: () => ({
      encoded: values().map((value) => program.encode(program.build(value))),
      ...leavesOf(loaded),
    }),
    memory: () =>
      withPromptFreeing(() => {
        const bytes = allocated(loops.DECODE_READ(), messages.length);
        return { allocated: bytes, retained: retained(messages, program.decode, bytes) };
      }),
  };
}

function compressionCase({ compress, decompress }: Compressor, messages: Uint8Array[]): Case {
  const compressed = once(() => messages.map((message) => compress(message)));
  const decompressing = once(() => makeLoop(compressed(), decompress));
  return {
    loops: { COMPRESS: once(() => makeLoop(messages, compress)), DECOMPRESS: decompressing },
    verify: () => ({
      encoded: compressed(),
      decompressed: compressed().map((bytes) => decompress(bytes)),
    }),
    memory: () =>
      withPromptFreeing(() => ({ allocated: allocated(decompressing(), messages.length) })),
  };
}

function leavesOf({ program, messages }: FormatCase): Omit<Evidence, "encoded"> {
  const doubles: number[] = [];
  const integers: string[] = [];
  const strings: string[] = [];
  const blobs: Uint8Array[] = [];
  const note = (leaf: Leaf): void => {
    if (typeof leaf === "string") strings.push(leaf.toWellFormed());
    else if (typeof leaf === "object") blobs.push(leaf);
    else if (typeof leaf !== "bigint") doubles.push(Number(leaf));
    else (BigInt.asIntN(64, leaf) === leaf ? integers : strings).push(String(leaf));
  };
  for (const message of messages) program.visit(program.decode(message), note);
  return { doubles, integers, strings, blobs };
}

function readSource(files: CaseFiles): string {
  return readFileSync(join(files.program, "program.js"), "utf8");
}
