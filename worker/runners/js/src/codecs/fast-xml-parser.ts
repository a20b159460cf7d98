export { default as XMLBuilder } from "fast-xml-builder";
export { XMLParser } from "fast-xml-parser";
export { fromBase64, fromUtf8, toBase64, toUtf8 } from "#text";
