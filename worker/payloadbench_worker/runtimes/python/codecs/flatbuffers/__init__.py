"""FlatBuffers, on the accessors and builder functions that flatc writes."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.model.types import Ref
from payloadbench_worker.runtimes import flatc
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.codecs.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.python.codecs.flatbuffers.reading import TableReader
from payloadbench_worker.runtimes.python.source import Source, literal, module

_SETUP = '''\
import numpy
from flatbuffers import Builder

# Whatever has Dto in its name comes from `flatc --python`.


def decode(message):
    return {root}.GetRootAs(message)


def build(value):
    """There are no objects between plain values and the buffer, so `encode` does it all."""
    return value


def encode(value):
    builder = Builder(1024)
    builder.Finish(pack(builder, value){identifier})
    return builder.Output()
'''


def _write(schema: Schema) -> Source:
    model, layout, names = schema.model, Layout.of(schema), Names(schema.model)
    assert isinstance(model.root, Ref)
    identifier = f", {literal(layout.identifier)}" if layout.identifier else ""
    setup = _SETUP.format(root=names.of(model.root.name), identifier=identifier)
    text = flatc.FbsSource(model, layout, names, lacks=("rich unions",)).text()
    generated = flatc.generate(text, "--python", "--gen-onefile")["schema_generated.py"]
    return Source(module(setup, Packer(model, layout, names).text()), generated=generated)


FLATBUFFERS = FormatCodec(
    "flatbuffers", "flatbuffers", "flatbuffers", ("flatbuffers", "numpy"), _write, TableReader
)
