"""The Python codecs, by name. Adding one is a line here."""

from payloadbench_worker.runtimes.python.codec import CompressionCodec, FormatCodec
from payloadbench_worker.runtimes.python.codecs import (
    cbor2,
    compression,
    fastavro,
    flatbuffers,
    json,
    lxml,
    msgpack,
    msgspec,
    orjson,
    protobuf,
    pycapnp,
    thriftpy2,
)

_ALL: list[FormatCodec | CompressionCodec] = [
    json.JSON,
    orjson.ORJSON,
    msgspec.MSGSPEC,
    protobuf.PROTOBUF,
    flatbuffers.FLATBUFFERS,
    msgpack.MSGPACK,
    cbor2.CBOR2,
    lxml.LXML,
    fastavro.FASTAVRO,
    thriftpy2.THRIFT_COMPACT,
    thriftpy2.THRIFT_BINARY,
    pycapnp.PYCAPNP,
    pycapnp.PYCAPNP_PACKED,
    protobuf.PROTOBUF_BYTES,
    json.JSON_BASE64,
    orjson.ORJSON_BASE64,
    compression.GZIP,
    compression.ZSTD,
    compression.BROTLI,
]

CODECS = {codec.name: codec for codec in _ALL}
