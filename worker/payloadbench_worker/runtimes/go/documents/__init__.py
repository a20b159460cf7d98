"""JSON, MessagePack and CBOR, whose libraries fill tagged structs by reflection."""

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.go.documents.building import BlockBuilder
from payloadbench_worker.runtimes.go.documents.reading import StructReader
from payloadbench_worker.runtimes.go.documents.structs import BlockStructs, TaggedStructs
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.printer import VERBS
from payloadbench_worker.runtimes.routines import render

_BUILD = "// The library takes the app's own structs.\nfunc build(value {0}) {0} {{ return value }}"


def document_source(library: str, schema: Schema) -> Source:
    structs = TaggedStructs(schema.model, library)
    root = f"*{structs.type(schema.model.root)}"
    read, visit = (StructReader(structs, verb).text() for verb in VERBS)
    timed = [render("go", f"{library}.go", root=root), _BUILD.format(root), read, structs.text()]
    return Source(root, root, root, timed, visit)


def base64_source(schema: Schema) -> Source:
    plain, wired = TaggedStructs(schema.model, "json"), BlockStructs(schema.model, "json")
    value, root = (f"*{each.type(schema.model.root)}" for each in (plain, wired))
    read, visit = (StructReader(wired, verb).text() for verb in VERBS)
    build = BlockBuilder(plain, wired).text()
    timed = [render("go", "json.go", root=root), build, read, plain.text(), wired.text()]
    return Source(value, root, root, timed, visit)
