export { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
