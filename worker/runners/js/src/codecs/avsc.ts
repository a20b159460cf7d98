// Types alone: the package's main file also loads streams and RPC, which browsers lack.
export { builtins as types, Type } from "avsc/lib/types";
export { Buffer } from "buffer";
