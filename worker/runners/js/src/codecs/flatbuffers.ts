export { Builder, ByteBuffer } from "flatbuffers";
