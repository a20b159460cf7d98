export { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";
