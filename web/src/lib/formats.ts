interface FormatStyle {
  label: string;
  light: string;
  dark: string;
}

// The Okabe-Ito palette, which colour-blind readers can tell apart, extended by lightness.
const FORMATS = new Map<string, FormatStyle>([
  ["json", { label: "JSON", light: "#6b7280", dark: "#9aa3b2" }],
  ["protobuf", { label: "Protobuf", light: "#0072b2", dark: "#3f97e8" }],
  ["flatbuffers", { label: "FlatBuffers", light: "#e69f00", dark: "#f0b030" }],
  ["msgpack", { label: "MessagePack", light: "#009e73", dark: "#2fc497" }],
  ["cbor", { label: "CBOR", light: "#56b4e9", dark: "#8fdcf2" }],
  ["xml", { label: "XML", light: "#d55e00", dark: "#ee7433" }],
  ["avro", { label: "Avro", light: "#cc79a7", dark: "#e893c2" }],
  ["thrift-compact", { label: "Thrift compact", light: "#4b2e9e", dark: "#9c86f0" }],
  ["thrift-binary", { label: "Thrift binary", light: "#8a8a1f", dark: "#d6d67a" }],
  ["capnproto", { label: "Cap'n Proto", light: "#a31545", dark: "#f2647f" }],
  ["capnproto-packed", { label: "Cap'n Proto packed", light: "#00626b", dark: "#a5e8c8" }],
  ["protobuf-bytes", { label: "Protobuf (array as bytes)", light: "#12304f", dark: "#d3e3ff" }],
  ["json-base64", { label: "JSON (array as base64)", light: "#7a4a2b", dark: "#b98d68" }],
]);
const OTHER = { light: "#44403c", dark: "#d6d3d1" };

export function formatLabel(format: string): string {
  return FORMATS.get(format)?.label ?? format;
}

export function formatShades(format: string): { light: string; dark: string } {
  return FORMATS.get(format) ?? OTHER;
}

/** A CSS colour that follows the theme. */
export function formatColor(format: string): string {
  const { light, dark } = formatShades(format);
  return `light-dark(${light}, ${dark})`;
}

/** The distinct formats among `rows`, in the order that every list of formats uses. */
export function formatsOf(rows: readonly { format: string }[]): string[] {
  const present = new Set(rows.map((row) => row.format));
  return [...new Set([...FORMATS.keys(), ...present])].filter((format) => present.has(format));
}
