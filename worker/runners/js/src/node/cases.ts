// One payload in one format, ready to be verified, timed and weighed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { splitFrames } from "../frames";
import { type Loop, makeLoop } from "../loop";
import { type Compressor, compile, type Leaf, type Program } from "../program";
import { isWide, parseValues, splitStaged } from "../values";
import { timed } from "./clock";
import type { CaseFiles, Evidence, Memory, Timing } from "./contract";
import { allocated, retained, withPromptFreeing } from "./memory";

export interface Case {
  /** By the operation's name in runner.proto. Each prepares its inputs when first asked for. */
  loops: Record<string, () => Loop>;
  verify(): Evidence;
  memory(): Memory;
}

// Cases share a program, as an application's calls do, so that it warms up once.
const programs = new Map<string, unknown>();

export function loadCase(library: unknown, files: CaseFiles): Case {
  const messages = readMessages(files);
  if (!files.values) return compressionCase(loadProgram(library, files, false), messages);
  const [patches, json] = splitStaged(readFileSync(files.values));
  const program = loadProgram<Program>(library, files, isWide(patches));
  return formatCase(
    program,
    messages,
    once(() => parseValues(json, patches, program)),
  );
}

export function firstDecode(library: unknown, files: CaseFiles): Timing {
  const message = readMessages(files)[0] as Uint8Array;
  const wide = isWide(splitStaged(readFileSync(files.values))[0]);
  const factory = compile<Program>(readSource(files));
  return timed(() => {
    const program = factory(library, wide);
    program.read(program.decode(message));
    programs.set(programKey(files, wide), program);
  });
}

function formatCase(program: Program, messages: Uint8Array[], values: () => unknown[]): Case {
  const { build, encode, decode, read } = program;
  const decodeRead = once(() => makeLoop(messages, decode, read));
  return {
    loops: {
      DECODE_READ: decodeRead,
      DECODE: once(() => makeLoop(messages, decode)),
      BUILD_ENCODE: once(() => makeLoop(values(), build, encode)),
      ENCODE: once(() =>
        makeLoop(
          values().map((value) => build(value)),
          encode,
        ),
      ),
    },
    verify: () => ({
      encoded: values().map((value) => encode(build(value))),
      ...leavesOf(program, messages),
    }),
    memory: () =>
      withPromptFreeing(() => {
        const bytes = allocated(decodeRead()) / messages.length;
        return { allocated: bytes, retained: retained(messages, decode, bytes) };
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
      withPromptFreeing(() => ({ allocated: allocated(decompressing()) / messages.length })),
  };
}

function leavesOf(program: Program, messages: Uint8Array[]): Omit<Evidence, "encoded"> {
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

function readMessages(files: CaseFiles): Uint8Array[] {
  // Copies start on an 8-byte boundary, as received buffers do and typed arrays need.
  return splitFrames(readFileSync(files.messages)).map((frame) => Buffer.from(frame));
}

function loadProgram<T>(library: unknown, files: CaseFiles, wide: boolean): T {
  const key = programKey(files, wide);
  if (!programs.has(key)) programs.set(key, compile(readSource(files))(library, wide));
  return programs.get(key) as T;
}

const programKey = (files: CaseFiles, wide: boolean): string => `${wide} ${files.program}`;

const readSource = (files: CaseFiles): string =>
  readFileSync(join(files.program, "program.js"), "utf8");

function once<T extends object>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
