import { copyOf } from "#bytes";

/** Splits a file of messages, each preceded by its length in four bytes, little endian. */
export function splitFrames(file: Uint8Array): Uint8Array[] {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const frames = [];
  for (let at = 0; at < file.length; ) {
    const end = at + 4 + view.getUint32(at, true);
    // A copy starts on an 8-byte boundary, as received buffers do and typed arrays need.
    frames.push(copyOf(file.subarray(at + 4, end)));
    at = end;
  }
  return frames;
}
