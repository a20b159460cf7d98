"""Google's Protobuf library, and vtprotobuf's unrolled methods for the same structs."""

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.go.protobuf.building import MessageBuilder
from payloadbench_worker.runtimes.go.protobuf.generated import generate
from payloadbench_worker.runtimes.go.protobuf.reading import MessageReader
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.printer import VERBS
from payloadbench_worker.runtimes.protobuf import embedded_files
from payloadbench_worker.runtimes.routines import render


def protobuf_source(schema: Schema, vt: bool = False) -> Source:
    if vt and any(file.syntax == "editions" for file in embedded_files(schema)):
        raise UnsupportedError("vtprotobuf's generator does not support editions.")
    generated, structs = generate(schema, vt), Structs(schema.model)
    root = generated.type(schema, schema.model.root)
    if vt and not root.startswith("*pb"):
        raise UnsupportedError("vtprotobuf cannot add its methods to a well-known type.")
    read, visit = (MessageReader(schema, generated, verb).text() for verb in VERBS)
    build = MessageBuilder(schema, structs, generated, vt).text()
    timed = [render("go", "protobuf.go", root=root, vt=vt), build, read, structs.text()]
    value = f"*{structs.type(schema.model.root)}"
    return Source(value, root, root, timed, visit, generated.packages(), generated.files)
