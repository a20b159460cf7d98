export { fromBase64, fromUtf8, toBase64, toUtf8 } from "#bytes";
