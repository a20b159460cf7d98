"""Apache Thrift: one schema language, and its compact and binary protocols."""

from functools import partial

from payloadbench.formats.base import Format, Language
from payloadbench.formats.thrift.binary import Binary
from payloadbench.formats.thrift.coder import ThriftCoder
from payloadbench.formats.thrift.compact import Compact
from payloadbench.formats.thrift.deriving import derive
from payloadbench.formats.thrift.payloads import read_payload
from payloadbench.formats.thrift.reading import read

LANGUAGE = Language("thrift", "Thrift", (".thrift",), read, derive, read_payload)

FORMATS: tuple[Format, ...] = tuple(
    Format(protocol.format, protocol.label, partial(ThriftCoder, protocol), LANGUAGE)
    for protocol in (Compact(), Binary())
)
