"""The calls that flatc's accessors and builders make, written out in place.

flatc's own Go code cannot hold arrays in structs, vectors of unions, or strings in unions.
"""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench_worker.runtimes.go.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.go.flatbuffers.reading import TableReader
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.printer import VERBS
from payloadbench_worker.runtimes.routines import render


def flatbuffers_source(schema: Schema) -> Source:
    layout, structs = Layout.of(schema), Structs(schema.model)
    root = f"*{structs.type(schema.model.root)}"
    read, visit = (TableReader(schema.model, layout, verb).text() for verb in VERBS)
    setup = render("go", "flatbuffers.go", root=root, identifier=list(layout.identifier))
    timed = [setup, Packer(structs, layout).text(), read, structs.text()]
    return Source(root, root, "flatbuffers.Table", timed, visit)
