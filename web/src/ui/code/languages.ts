import { StreamLanguage, type StreamParser, type StringStream } from "@codemirror/language";
import { clike, cpp, java } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript, json } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import type { Extension } from "@codemirror/state";

function words(text: string): Record<string, true> {
  return Object.fromEntries(text.split(/\s+/).map((word) => [word, true]));
}

// The schema languages are C-like, and share one list of words.
const schema = clike({
  name: "schema",
  keywords: words(`syntax edition package import option message enum oneof repeated optional
    required reserved extend extensions service rpc returns namespace include table struct union
    root_type attribute file_identifier typedef const exception protocol record fixed`),
  types: words(`bool string bytes double float int32 int64 uint32 uint64 sint32 sint64 fixed32
    fixed64 sfixed32 sfixed64 map byte ubyte short ushort int uint long ulong i8 i16 i32 i64
    binary list set uuid array boolean decimal`),
  atoms: words("true false null"),
});

const capnp = clike({
  name: "capnp",
  keywords: words("struct union group enum interface const using import annotation extends"),
  types: words(`Void Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64 Text
    Data List AnyPointer`),
  atoms: words("true false void"),
  hooks: {
    "#": (stream: StringStream) => {
      stream.skipToEnd();
      return "comment";
    },
  },
});

const BY_EXTENSION: [RegExp, StreamParser<unknown>][] = [
  [/\.(proto|fbs|avdl|thrift)$/i, schema],
  [/\.capnp$/i, capnp],
  [/\.(json|jsonl|ndjson|avsc|avpr|har)$/i, json],
  [/\.py$/, python],
  [/\.m?[jt]s$/, javascript],
  [/\.java$/, java],
  [/\.go$/, go],
  [/\.rb$/, ruby],
  [/\.rs$/, rust],
  // A runtime's code in a language that has no line here.
  [/^timed\./, cpp],
];

export function languageOf(fileName: string): Extension {
  const parser = BY_EXTENSION.find(([pattern]) => pattern.test(fileName))?.[1];
  return parser ? StreamLanguage.define(parser) : [];
}
