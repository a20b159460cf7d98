// A browser has no conductor to judge it, so it checks a codec against the plain values itself.
import { toBase64 } from "#bytes";
import type { FormatCase } from "../format-case";
import type { Leaf } from "../program";

type Key = number | bigint | string;

/** Whether the codec changes a value. Throws if it misses some, which would flatter its times. */
export function isLossy({ program, messages, values, exactValues }: FormatCase): boolean {
  const expected = leavesIn(exactValues());
  const written = values().map((value) => program.encode(program.build(value)).slice());
  const changed = Object.entries({ read: messages, write: written }).map(([verb, encoded]) => {
    const visited = new Map<Key, number>();
    const note = (leaf: Leaf) => visited.set(keyOf(leaf), (visited.get(keyOf(leaf)) ?? 0) + 1);
    for (const message of encoded) program.visit(program.decode(message), note);
    const missing = expected.filter((key) => !take(visited, key) && !take(visited, asFloat32(key)));
    // Zeros and empty strings are how absent fields read, so they stand in for nothing.
    const others = [...visited].reduce((sum, [key, count]) => sum + (key ? count : 0), 0);
    if (missing.length > others) throw new Error(`It did not ${verb} ${missing.length} values.`);
    return missing.length > 0;
  });
  return changed.includes(true);
}

function leavesIn(values: unknown[]): Key[] {
  const found: Key[] = [];
  const pending: object[] = [values];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const value of Object.values(next)) {
      if (typeof value !== "object" || value instanceof Uint8Array) found.push(keyOf(value));
      else if (value !== null) pending.push(value);
    }
  }
  return found;
}

function keyOf(leaf: Leaf): Key {
  if (typeof leaf === "object") return toBase64(leaf);
  if (typeof leaf === "bigint") return BigInt(Number(leaf)) === leaf ? Number(leaf) : leaf;
  return typeof leaf === "boolean" ? Number(leaf) : leaf;
}

/** A float32's shortest decimal is the same value in another spelling. */
function asFloat32(key: Key): Key {
  return typeof key === "number" ? Math.fround(key) : key;
}

function take(counts: Map<Key, number>, key: Key): boolean {
  const count = counts.get(key) ?? 0;
  if (count > 0) counts.set(key, count - 1);
  return count > 0;
}
