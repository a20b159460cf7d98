export * from "./protobufjs";
