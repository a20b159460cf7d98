// What the device page can ask about one case.
import { loadFormatCase, once } from "../format-case";
import { splitFrames } from "../frames";
import { compress, decompress } from "./gzip";
import type { Operation } from "./protocol";
import { isLossy } from "./verify";

type Loop = (passes: number) => void | Promise<void>;

export interface Case {
  loops: Partial<Record<Operation, () => Loop | Promise<Loop>>>;
  isLossy(): boolean | Promise<boolean>;
  /** Decodes a message and reads every value. */
  use?(message: Uint8Array): number;
}

export function formatCase(...inputs: Parameters<typeof loadFormatCase>): Case {
  const loaded = loadFormatCase(...inputs);
  const { decode, read } = loaded.program;
  return {
    loops: loaded.loops,
    isLossy: () => isLossy(loaded),
    use: (message) => read(decode(message)),
  };
}

export function gzipCase(framed: Uint8Array): Case {
  const messages = splitFrames(framed);
  const compressed = once(() => Promise.all(messages.map(compress)));
  return {
    loops: {
      COMPRESS: () => loopOver(messages, compress),
      DECOMPRESS: async () => loopOver(await compressed(), decompress),
    },
    async isLossy() {
      for (const [index, packed] of (await compressed()).entries()) {
        const [back, message] = [await decompress(packed), messages[index] as Uint8Array];
        if (back.length !== message.length || back.some((byte, at) => byte !== message[at])) {
          throw new Error("It did not give back the bytes that it compressed.");
        }
      }
      return false;
    },
  };
}

function loopOver(inputs: Uint8Array[], operation: (bytes: Uint8Array) => Promise<unknown>): Loop {
  return async (passes) => {
    for (let pass = 0; pass < passes; pass++) for (const input of inputs) await operation(input);
  };
}
