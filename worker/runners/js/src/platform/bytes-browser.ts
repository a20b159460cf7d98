// Bytes and text, as a web page handles them. Node gets bytes-node.ts.

const encoder = new TextEncoder();
const decoder = new TextDecoder();
// Browsers have had these since 2025.
const modern = Uint8Array as {
  fromBase64?: (text: string) => Uint8Array;
  prototype: Uint8Array & { toBase64?: () => string };
};
// Spreading more arguments than this may overflow the stack.
const CHUNK = 8192;

export const copyOf = (bytes: Uint8Array): Uint8Array => bytes.slice();

export const toUtf8 = (text: string): Uint8Array => encoder.encode(text);

export const fromUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

export function toBase64(bytes: Uint8Array): string {
  if (modern.prototype.toBase64) return modern.prototype.toBase64.call(bytes);
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK));
  }
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array {
  if (modern.fromBase64) return modern.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
