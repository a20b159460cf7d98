// The browser's own gzip, which comes only as a stream and so only asynchronously.

type Bytes = Uint8Array<ArrayBuffer>;

export const compress = (bytes: Uint8Array) => through(new CompressionStream("gzip"), bytes);

export const decompress = (bytes: Uint8Array) => through(new DecompressionStream("gzip"), bytes);

async function through(stream: CompressionStream, bytes: Uint8Array): Promise<Uint8Array> {
  const writer = stream.writable.getWriter();
  // A failure here reaches the reader too.
  writer.write(bytes as Bytes).catch(() => {});
  writer.close().catch(() => {});
  const reader = stream.readable.getReader();
  const chunks: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
  }
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
