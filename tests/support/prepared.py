"""Runs `prepare` in this process, and collects its events."""

from dataclasses import dataclass, field

from payloadbench.limits import Limits
from payloadbench.prepare.events import Encoded, Job, Read, SchemaReady, Upload
from payloadbench.prepare.inputs import read_inputs
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import RunOptions

USUAL_FORMATS = [
    "json",
    "protobuf",
    "flatbuffers",
    "msgpack",
    "cbor",
    "xml",
    "avro",
    "thrift-compact",
    "thrift-binary",
    "capnproto",
    "capnproto-packed",
]


@dataclass
class Prepared:
    read: Read
    schemas: dict = field(default_factory=dict)
    encoded: list = field(default_factory=list)
    skipped: list = field(default_factory=list)

    @property
    def bundles(self):
        return [found.bundle for found in self.encoded]

    def of(self, format_, items=None):
        """The first payload's result in a format."""
        for found in self.encoded:
            if (found.size.format, found.size.items) == (format_, items):
                return found
        raise AssertionError(f"no {format_}: {self.skipped}")

    def size(self, format_, items=None):
        return self.of(format_, items).size

    def schema_text(self, format_):
        return "\n".join(self.schemas[format_].files.values())


def uploads(files):
    return [Upload(n, c.encode() if isinstance(c, str) else c) for n, c in (files or {}).items()]


def read_file(name, content, schemas=None, **options):
    job = Job(uploads({name: content}), uploads(schemas), RunOptions(**options))
    return read_inputs(job).payloads[0]


def prepare_job(job):
    events = prepare(job)
    prepared = Prepared(next(events))
    for event in events:
        if isinstance(event, SchemaReady):
            prepared.schemas[event.format] = event.schema
        else:
            (prepared.encoded if isinstance(event, Encoded) else prepared.skipped).append(event)
    return prepared


def prepare_files(payloads, schemas=None, limits=None, **options):
    job = Job(uploads(payloads), uploads(schemas), RunOptions(**options), limits or Limits())
    return prepare_job(job)
