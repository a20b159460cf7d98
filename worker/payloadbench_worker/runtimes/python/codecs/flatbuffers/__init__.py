"""The calls that flatc's generated accessors and builders make, written out in place."""

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.codecs.flatbuffers.packing import Packer
from payloadbench_worker.runtimes.python.codecs.flatbuffers.reading import TableReader
from payloadbench_worker.runtimes.python.source import Source, literal, module

_SETUP = '''\
import numpy
from flatbuffers import Builder, encode as wire, number_types as types, packer
from flatbuffers.table import Table


def decode(message):
    return Table(message, wire.Get(packer.uoffset, message, 0))


def build(value):
    """There are no objects between plain values and the buffer, so `encode` does it all."""
    return value


def encode(value):
    builder = Builder(1024)
    builder.Finish(pack(builder, value){identifier})
    return builder.Output()
'''


def _write(schema: Schema) -> Source:
    layout = Layout.of(schema)
    identifier = f", {literal(layout.identifier)}" if layout.identifier else ""
    return Source(module(_SETUP.format(identifier=identifier), Packer(schema.model, layout).text()))


FLATBUFFERS = FormatCodec(
    "flatbuffers", "flatbuffers", "flatbuffers", ("flatbuffers", "numpy"), _write, TableReader
)
