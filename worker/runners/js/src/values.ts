// Plain values come as two lines of JSON: the patches, then the values. JSON.parse lays objects
// out as an application's are, which a decoder of our own would not, and layout changes timings.
import { fromBase64, fromUtf8 } from "#bytes";
import type { Program } from "./program";

/** A value that JSON cannot spell, and where it belongs. */
export type Patch = [path: (string | number)[], kind: "integer" | "float" | "bytes", text: string];

type Container = Record<string | number, unknown>;

export function isWide(patches: Patch[]): boolean {
  return patches.some(([, kind]) => kind === "integer");
}

export function parseValues(
  json: Uint8Array,
  patches: Patch[],
  { wideInteger = BigInt, bytes = (plain) => plain }: Pick<Program, "wideInteger" | "bytes">,
): unknown[] {
  const values = JSON.parse(fromUtf8(json));
  for (const [path, kind, text] of patches) {
    let parent: Container = values;
    for (const step of path.slice(0, -1)) parent = parent[step] as Container;
    const key = path[path.length - 1] as string | number;
    if (kind === "integer") parent[key] = wideInteger(text);
    else parent[key] = kind === "float" ? Number(text) : bytes(fromBase64(text));
  }
  return values;
}

/** Splits a staged file into its patches and the bytes of its values' JSON. */
export function splitStaged(staged: Uint8Array): [Patch[], Uint8Array] {
  const end = staged.indexOf(10);
  return [JSON.parse(fromUtf8(staged.subarray(0, end))), staged.subarray(end + 1)];
}
