export type InputKind = "payload" | "schema" | "ignored";

/** A file in the form. `name` keeps its folders, which imports may depend on. */
export interface InputFile {
  name: string;
  kind: InputKind;
  content: Blob;
  /** The same for a file that is chosen again unchanged. */
  stamp?: string;
}

const SCHEMA =
  /\.(proto|fbs|avsc|avpr|avdl|thrift|capnp|xsd|wsdl|zip|desc|dsc|protoset)$|(descriptor|image)[^/]*\.(bin)?pb$/i;
const PAYLOAD =
  /\.(json[5cl]?|ndjson|geojson|har|xml|sse|avro|msgpack|mpk?|cbor|bin|pb|binpb|txtpb|textproto|pbtxt|gz)$/i;
const PROJECT_FILE =
  /\/(package(-lock)?|npm-shrinkwrap|composer|[tj]sconfig[^/]*|deno|biome|renovate)\.jsonc?$|\/pom\.xml$/i;
const CLUTTER = /(^|\/)(\.|node_modules\/|__MACOSX\/)/;

/** A first guess from the name. A folder holds all sorts, so only known kinds are taken from it. */
export function kindOf(name: string): InputKind {
  if (PROJECT_FILE.test(name)) return "ignored";
  if (SCHEMA.test(name)) return "schema";
  return PAYLOAD.test(name) || !name.includes("/") ? "payload" : "ignored";
}

const SPEC =
  /^(\s*\{| {0,4}|\t)["']?((openapi|swagger)["']?\s*:\s*["']?[23]\.\d|\$schema["']?\s*:.{0,12}json-schema\.org)/m;
const SPEC_SIGN = /\$ref"?\s*:|\btype"?\s*:\s*"?(object|integer|number)\b/;

/** OpenAPI and JSON Schema show only in their text. A project's own schemas come before them. */
export async function withSpecs(files: InputFile[]): Promise<InputFile[]> {
  const hasOwn = files.some((file) => file.kind === "schema");
  const starts = await Promise.all(
    files.map(({ name, content }) =>
      /\.(json|ya?ml)$/i.test(name) && !(hasOwn && name.includes("/"))
        ? content.slice(0, 8_000).text()
        : "",
    ),
  );
  const hasSpec = starts.some((start) => SPEC.test(start));
  return files.map((file, index) => {
    const start = starts[index] ?? "";
    const isPart = (hasSpec || /\.(schema\.json|ya?ml)$/i.test(file.name)) && SPEC_SIGN.test(start);
    return isPart || SPEC.test(start) ? { ...file, kind: "schema" } : file;
  });
}

export function isClutter(path: string): boolean {
  return path.includes("/") && CLUTTER.test(path);
}

/** A file takes the place of any earlier one of its name. */
export function merge(files: InputFile[], added: InputFile[]): InputFile[] {
  return [...new Map([...files, ...added].map((file) => [file.name, file])).values()];
}

/**
 * Adds chosen files, and says what became of repeated names. Two payloads are both kept, unless the
 * first is the `faulty` one. A schema keeps its name, which imports refer to.
 */
export function addChosen(files: InputFile[], chosen: InputFile[], faulty?: string | null) {
  const byName = new Map(files.map((file) => [file.name, file]));
  const notes: string[] = [];
  for (const file of chosen) {
    const earlier = byName.get(file.name);
    let { name } = file;
    if (earlier && earlier.stamp === file.stamp) continue;
    if (earlier?.kind === "payload" && name !== faulty) {
      for (let number = 2; byName.has(name); number++) {
        name = file.name.replace(/[^/.]*(?=[^/]*$)/, `$&-${number}`);
      }
      notes.push(`A second ${file.name} was added as ${name}.`);
    } else if (earlier?.kind === "schema" && name !== faulty) {
      notes.push(`${name} replaced the earlier one. To use both, drop a folder that holds them.`);
    }
    byName.set(name, { ...file, name });
  }
  return { files: [...byName.values()], notes };
}

const SCHEMA_LANGUAGES: [RegExp, string][] = [
  [/<(\w+:)?schema\s[^<>]*www\.w3\.org\/2001\/XMLSchema["']/, "xsd"],
  [/^\s*(syntax|edition)\s*=\s*["']|^\s*message\s+\w+\s*\{/m, "proto"],
  [/^\s*(table\s+\w+\s*[({]|root_type\s+[\w.]+\s*;)/m, "fbs"],
  [/^\s*@0x[0-9a-f]{16}\s*;|^\s*struct\s[^{]*\{[^}]*?\w\s*@\d+\s*:/im, "capnp"],
  [/^\s*(struct|union|exception)\s+\w+\s*\{/m, "thrift"],
  [/(^|[);])[ \t]*(protocol|record)\s+[\w.`]+\s*\{/m, "avdl"],
];

export interface Pasted {
  payload: string;
  schema: string;
}

/** Pasted text as a file, named after what it looks like. */
export function pastedFile(text: string, box: keyof Pasted): InputFile {
  const content = new Blob([text]);
  const start = text.slice(0, 100_000);
  const isJson = /^\s*[[{]/.test(start);
  const language = isJson ? undefined : SCHEMA_LANGUAGES.find(([sign]) => sign.test(start))?.[1];
  const isSpec = box === "schema" && SPEC_SIGN.test(start) && !/"fields"\s*:\s*\[/.test(start);
  if (!language && (isSpec || SPEC.test(start))) {
    return { name: `schema.${isJson ? "json" : "yaml"}`, kind: "schema", content };
  }
  if (box === "schema") {
    return { name: `schema.${language ?? (isJson ? "avsc" : "proto")}`, kind: "schema", content };
  }
  if (language) return { name: `pasted.${language}`, kind: "schema", content };
  if (/^\s*\{\s*"log"[\s\S]*"entries"/.test(start))
    return { name: "pasted.har", kind: "payload", content };
  const suffix = isJson ? "json" : /^\s*</.test(start) ? "xml" : "txt";
  return { name: `pasted.${suffix}`, kind: "payload", content };
}

const MOST_EDITABLE_BYTES = 4_000_000;

/** Null for a file that is binary, or too large to edit in a page. */
export async function editableText(content: Blob): Promise<string | null> {
  if (content.size > MOST_EDITABLE_BYTES) return null;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await content.arrayBuffer());
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}
