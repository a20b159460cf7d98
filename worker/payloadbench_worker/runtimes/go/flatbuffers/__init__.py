"""FlatBuffers, on the accessors and builder functions that flatc writes, in the package `fb`."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.model.types import Ref
from payloadbench_worker.runtimes import flatc
from payloadbench_worker.runtimes.go.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.go.flatbuffers.reading import TableReader
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.toolbox import GENERATED
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.printer import VERBS
from payloadbench_worker.runtimes.routines import render


def flatbuffers_source(schema: Schema) -> Source:
    model, layout = schema.model, Layout.of(schema)
    assert isinstance(model.root, Ref)
    structs, names = Structs(model), Names(model)
    root, table = f"*{structs.type(model.root)}", names.of(model.root.name)
    read, visit = (TableReader(model, names, verb).text() for verb in VERBS)
    setup = render("go", "flatbuffers.go", root=root, table=table, identifier=[*layout.identifier])
    timed = [setup, Packer(structs, layout, names).text(), read, structs.text()]
    text = flatc.FbsSource(model, layout, names, lacks=("rich unions", "arrays")).text()
    [code] = flatc.generate(text, "--go", "--gen-onefile", "--go-namespace", "fb").values()
    package = f"{GENERATED}/fb"
    files = {f"{package}/schema.go": code}
    return Source(root, root, f"fb.{table}", timed, visit, {"fb": package}, files)
