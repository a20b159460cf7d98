// Bytes and text, as a Node program handles them. A browser gets bytes-browser.ts.

export const copyOf = (bytes: Uint8Array): Uint8Array => Buffer.from(bytes);

export const toUtf8 = (text: string): Uint8Array => Buffer.from(text);

export const fromUtf8 = (bytes: Uint8Array): string => asBuffer(bytes).toString();

export const toBase64 = (bytes: Uint8Array): string => asBuffer(bytes).toString("base64");

export const fromBase64 = (text: string): Uint8Array => Buffer.from(text, "base64");

function asBuffer(bytes: Uint8Array): Buffer {
  return bytes instanceof Buffer
    ? bytes
    : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
