export { fromUtf8, toUtf8 } from "#bytes";
