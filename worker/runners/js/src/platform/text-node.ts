// Text conversions as a Node program writes them. A browser gets text-browser.ts.

export const toUtf8 = (text: string): Uint8Array => Buffer.from(text);

export const fromUtf8 = (bytes: Uint8Array): string => asBuffer(bytes).toString();

export const toBase64 = (bytes: Uint8Array): string => asBuffer(bytes).toString("base64");

export const fromBase64 = (text: string): Uint8Array => Buffer.from(text, "base64");

function asBuffer(bytes: Uint8Array): Buffer {
  return bytes instanceof Buffer
    ? bytes
    : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
