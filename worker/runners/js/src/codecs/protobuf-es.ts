export {
  create,
  fromBinary,
  getExtension,
  hasExtension,
  setExtension,
  toBinary,
} from "@bufbuild/protobuf";
export { extDesc, fileDesc, messageDesc } from "@bufbuild/protobuf/codegenv2";
export * as wkt from "@bufbuild/protobuf/wkt";
