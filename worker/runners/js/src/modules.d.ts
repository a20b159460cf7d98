declare module "*.proto" {
  const descriptor: import("protobufjs").INamespace;
  export default descriptor;
}

declare module "avsc/lib/types" {
  export { Type, types as builtins } from "avsc";
}
