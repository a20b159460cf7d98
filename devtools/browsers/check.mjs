// Fails on a built-in that a browser in web/.browserslistrc lacks, going by MDN's tables.
// The bundlers lower newer syntax, but add no missing functions. A use followed by `?.` may be missing.
import { readFileSync } from "node:fs";
import path from "node:path";
import tables from "@mdn/browser-compat-data" with { type: "json" };
import ts from "typescript";

const ROOT = path.resolve(import.meta.dirname, "../..");
const SAMPLE = path.join(import.meta.dirname, "too-new.ts");
// Each project, and those of its files that no browser runs.
const PROJECTS = {
  web: /\/(server\/|instrumentation|next\.config|\.next\/)/,
  "worker/runners/js": /\/(node|compressions)\/|-node\.ts$/,
};
const OLDEST = readFileSync(path.join(ROOT, "web/.browserslistrc"), "utf8")
  .match(/^\w+ >= .+/gm)
  .map((line) => line.replace("ios_saf", "safari_ios").split(" >= "));

function lacking({ support }) {
  const isPlain = (entry) => !(entry.flags || entry.prefix || entry.alternative_name);
  const since = (entry) => Number.parseFloat(String(entry.version_added).replace("≤", ""));
  return OLDEST.filter(
    ([browser, version]) =>
      ![support[browser]].flat().some((entry) => isPlain(entry) && since(entry) <= Number(version)),
  );
}

/** By name and then by owner, the browsers that lack something. A global's owner is "". */
const MISSING = new Map();
function note(owner, key, entry) {
  const name = key.replace(/_static$/, "");
  const browsers = entry.__compat ? lacking(entry.__compat) : [];
  if (browsers.length) MISSING.set(name, { ...MISSING.get(name), [owner]: browsers });
}
for (const [owner, members] of Object.entries({ ...tables.api, ...tables.javascript.builtins })) {
  note("", owner, members);
  for (const [key, entry] of Object.entries(members)) {
    note(owner, key, entry);
    if (owner === "Window") note("", key, entry);
  }
}

/** MDN's name for the interface, constructor or namespace that holds a declaration. */
function ownerOf({ parent }) {
  const name = (parent.name ?? parent.parent?.name)?.text ?? "";
  return name.replace(/^Readonly|(?<=.)(Constructor|Object)$/g, "");
}

function faultsOf(program, file) {
  const checker = program.getTypeChecker();
  const found = [];
  function visit(node) {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    const owners = ts.isIdentifier(node) && MISSING.get(node.text);
    if (owners && !(node.parent.name === node ? node.parent : node).parent.questionDotToken) {
      const browsers = (checker.getSymbolAtLocation(node)?.declarations ?? [])
        .filter((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()))
        .map((each) => owners[ownerOf(each)])
        .find(Boolean);
      const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
      const place = `${path.relative(ROOT, file.fileName)}:${line}`;
      if (browsers) found.push(`${place}: ${node.text} is not in ${browsers.join("; ")}`);
    }
    ts.forEachChild(node, visit);
  }
  visit(file);
  return found;
}

const faults = Object.entries(PROJECTS).flatMap(([folder, elsewhere]) => {
  const base = path.join(ROOT, folder);
  const { config } = ts.readConfigFile(path.join(base, "tsconfig.json"), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, base);
  const names = fileNames.filter((name) => !elsewhere.test(name.slice(base.length)));
  const program = ts.createProgram([...names, SAMPLE], options);
  const check = (name) => faultsOf(program, program.getSourceFile(name));
  const uses = readFileSync(SAMPLE, "utf8").match(/;$/gm).length;
  const blind = folder === "web" && check(SAMPLE).length !== uses;
  return [...names.flatMap(check), ...(blind ? [`The check misses a use in ${SAMPLE}`] : [])];
});
for (const fault of faults) console.log(fault.replaceAll(",", " "));
process.exitCode = faults.length ? 1 : 0;
