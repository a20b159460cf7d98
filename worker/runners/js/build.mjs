// Writes dist/, which needs no node_modules beside it:
//   runner.cjs, node/<codec>.cjs    the Node runner, and one library a file
//   browser/runner.js, <codec>.js   the same for a Web Worker
//   versions.json                   each library's version
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import protobuf from "protobufjs";

const require = createRequire(import.meta.url);
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

// Parsing a .proto here spares every fresh process the work.
const protoAsJson = {
  name: "proto-as-json",
  setup({ onLoad }) {
    onLoad({ filter: /\.proto$/ }, ({ path }) => ({
      contents: JSON.stringify(protobuf.loadSync(path)),
      loader: "json",
    }));
  },
};

// npm gives users of msgpackr and cbor-x a native string reader, so they are measured with it.
const nativeAddons = {
  name: "native-addons",
  setup({ onResolve }) {
    onResolve({ filter: /^(msgpackr|cbor)-extract$/ }, ({ path }) => {
      try {
        const entry = require.resolve(path);
        const locator = createRequire(entry)("node-gyp-build-optional-packages");
        return { path: locator.path(dirname(entry)) };
      } catch {
        console.warn(`${path} has no build for this machine; its library runs without it.`);
        return { external: true };
      }
    });
  },
};

function installedVersion(name) {
  const manifests = require.resolve.paths(`${name}/`).map((at) => join(at, name, "package.json"));
  return readJson(manifests.find(existsSync)).version;
}

const common = { bundle: true, logLevel: "warning", legalComments: "eof" };
const node = {
  ...common,
  platform: "node",
  outExtension: { ".js": ".cjs" },
  loader: { ".node": "copy" },
  plugins: [protoAsJson, nativeAddons],
  // Only reached where `require` is missing, which it never is in a CommonJS bundle.
  logOverride: { "empty-import-meta": "silent" },
};
const browser = {
  ...common,
  platform: "browser",
  // The first with BigInt literals and 64-bit typed arrays.
  target: ["es2020", "safari15"],
  minify: true,
  outdir: "dist/browser",
  inject: ["src/platform/process.ts"],
};

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({ ...node, entryPoints: { runner: "src/node/main.ts" }, outdir: "dist", minify: true }),
  build({
    ...node,
    entryPoints: [...filesIn("src/codecs"), ...filesIn("src/compressions")],
    entryNames: "[name]",
    outdir: "dist/node",
  }),
  build({ ...browser, entryPoints: filesIn("src/codecs"), globalName: "library" }),
  build({ ...browser, entryPoints: { runner: "src/browser/main.ts" } }),
]);
const names = Object.keys(readJson("package.json").dependencies);
const versions = Object.fromEntries(names.map((name) => [name, installedVersion(name)]));
writeFileSync("dist/versions.json", JSON.stringify(versions, null, 2));
