import Long from "long";
import { configure, Root, util } from "protobufjs/light";

// Without Long, protobufjs rounds 64-bit integers to doubles.
util.Long = Long;
configure();

export { Long, Root };
