"""Go's codecs, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.go.capnp import capnp_source
from payloadbench_worker.runtimes.go.documents import base64_source, document_source
from payloadbench_worker.runtimes.go.flatbuffers import flatbuffers_source
from payloadbench_worker.runtimes.go.program import Source
from payloadbench_worker.runtimes.go.protobuf import protobuf_source


@dataclass(frozen=True)
class Entry:
    format: str
    # A module, or a package of the standard library.
    library: str
    write: Callable[[Schema], Source]


_PROTOBUF = "google.golang.org/protobuf"
_CAPNP = "capnproto.org/go/capnp/v3"

CODECS = {
    "json": Entry("json", "encoding/json", partial(document_source, "json")),
    "protobuf": Entry("protobuf", _PROTOBUF, protobuf_source),
    "vtprotobuf": Entry(
        "protobuf", "github.com/planetscale/vtprotobuf", partial(protobuf_source, vt=True)
    ),
    "flatbuffers": Entry("flatbuffers", "github.com/google/flatbuffers", flatbuffers_source),
    "msgpack": Entry(
        "msgpack", "github.com/vmihailenco/msgpack/v5", partial(document_source, "msgpack")
    ),
    "cbor": Entry("cbor", "github.com/fxamacker/cbor/v2", partial(document_source, "cbor")),
    "capnp": Entry("capnproto", _CAPNP, partial(capnp_source, packed=False)),
    "capnp-packed": Entry("capnproto-packed", _CAPNP, partial(capnp_source, packed=True)),
    "protobuf-bytes": Entry("protobuf-bytes", _PROTOBUF, protobuf_source),
    "json-base64": Entry("json-base64", "encoding/json", base64_source),
}
