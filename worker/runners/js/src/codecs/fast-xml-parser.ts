export { default as XMLBuilder } from "fast-xml-builder";
export { XMLParser } from "fast-xml-parser";
export { fromUtf8, toUtf8 } from "#bytes";
