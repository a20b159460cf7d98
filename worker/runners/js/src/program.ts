// A program is the generated code for one codec and one schema: the body of a function that takes
// the codec's library and returns one of the objects below.

export type Leaf = boolean | number | bigint | string | Uint8Array;

export interface Program {
  build(value: unknown): unknown;
  encode(object: unknown): Uint8Array;
  decode(bytes: Uint8Array): unknown;
  /** Reads every value. The result depends on each, so that no read can be optimised away. */
  read(object: unknown): number;
  visit(object: unknown, leaf: (value: Leaf) => void): void;
  /** How the library's users hold an integer too wide for a double, if not as a BigInt. */
  wideInteger?(digits: string): unknown;
  /** How they hold bytes, if not as a Uint8Array. */
  bytes?(bytes: Uint8Array): unknown;
}

export interface Compressor {
  compress(bytes: Uint8Array): Uint8Array;
  decompress(bytes: Uint8Array): Uint8Array;
}

/** `wide` says that the data has integers too wide for a double, so BigInt must be turned on. */
export type Factory<T> = (library: unknown, wide: boolean) => T;

export function compile<T>(source: string): Factory<T> {
  return new Function("library", "wide", `"use strict";${source}`) as Factory<T>;
}
