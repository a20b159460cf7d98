// What the `util` package, which avsc needs, expects of Node's `process` in a browser.
export const process = { env: {} };
