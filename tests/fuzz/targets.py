"""The readers under test. Each must refuse its input, or read something that holds up."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from payloadbench.devices import checking
from payloadbench.devices.reading import is_json, read_push
from payloadbench.errors import InputError, PayloadbenchError, UnsupportedError
from payloadbench.formats.flatbuffers.reflection import is_compiled
from payloadbench.formats.registry import FORMATS, LANGUAGES
from payloadbench.imports.preview import preview
from payloadbench.imports.reading import read_results
from payloadbench.limits import Limits
from payloadbench.model.binding import Binder
from payloadbench.model.changes import as_results
from payloadbench.model.documents import narrow_number, rewrite
from payloadbench.model.fidelity import Comparer
from payloadbench.prepare.case import Case
from payloadbench.prepare.encoders import DocumentEncoder
from payloadbench.prepare.events import Job, Upload
from payloadbench.prepare.inputs import read_inputs
from payloadbench.results import RunOptions
from tests.fuzz import seeds
from tests.support.figures import size

# Low, so that inputs of a few kilobytes reach them.
LIMITS = Limits(max_payload_bytes=100_000, max_values=5_000, max_depth=40)


@dataclass(frozen=True)
class Target:
    seeds: Callable[[], list[bytes]]
    read: Callable[[bytes], None]

    def check(self, data):
        with suppress(PayloadbenchError):
            self.read(data)


def _inputs(payloads=(), schemas=()):
    return read_inputs(Job(list(payloads), list(schemas), RunOptions(), LIMITS))


def _round_trip(format_, schema, documents):
    """What was read with a schema fits that schema, and loses nothing in its own format."""
    coder = format_.coder(schema)
    binder = Binder(schema.model, coder)
    with suppress(UnsupportedError):
        decoded = coder.decode(coder.encode([binder.bind(each) for each in documents]))
        changes = as_results(Comparer(binder).compare(documents, decoded))
        assert not changes, changes


def _json_text(data):
    try:
        expected = json.loads(data.decode())
        # Where the reader differs on purpose: infinities, half surrogates and captures.
        strict = json.dumps(expected, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        strict = None
    try:
        (payload,) = _inputs([Upload("a.json", data)]).payloads
    except InputError as error:
        assert not strict or error.line is None or "too large" in error.detail, error.detail
        raise
    if strict and payload.kind != "HAR capture":
        assert repr(rewrite(payload.documents, narrow_number)) == repr(
            rewrite([expected], narrow_number)
        )


def _binary_file(data):
    """The first byte picks the file's name."""
    name = seeds.FILE_NAMES[sum(data[:1]) % len(seeds.FILE_NAMES)]
    for payload in _inputs([Upload(name, data[1:])]).payloads:
        if payload.format in ("msgpack", "cbor"):
            case = Case(payload, payload.documents, payload.documents, payload.survey)
            encoding = DocumentEncoder(FORMATS[payload.format], [case], None).encode(case)
            assert not encoding.changes, encoding.changes


def _xml(data):
    for payload in _inputs([Upload("a.xml", data)]).payloads:
        if markup := payload.markup:
            written = map(markup.write, payload.documents)
            for messages in (markup.messages, written):
                assert repr(list(map(markup.read, messages))) == repr(payload.documents)


def _envelope(data):
    assert _inputs([Upload("dump", data)]).payloads[0].documents


def _schema_text(id_, data):
    language = LANGUAGES[id_]
    included = seeds.INCLUDED.get(id_, ())
    inputs = _inputs(schemas=[Upload(f"a{language.suffixes[0]}", data), *included])
    (payload,) = inputs.payloads
    _round_trip(FORMATS[payload.decoded.format], inputs.schemas[id_], payload.documents)


def _spec(name, data):
    inputs = _inputs(schemas=[Upload(name, data)])
    (schema,) = inputs.schemas.values()
    avro = FORMATS["avro"].language.derive(schema.model)
    _round_trip(FORMATS["avro"], avro, inputs.payloads[0].documents)


def _compiled_schema(data):
    # Anything else is text, for flatc to read.
    if is_compiled(data):
        _schema_text("flatbuffers", data)


def _message(id_, data):
    schema = seeds.schema(id_)
    decoded = LANGUAGES[id_].read_payload("a.bin", data, schema, LIMITS)
    _round_trip(FORMATS[decoded.format], schema, decoded.documents)
    if decoded.encoded:
        FORMATS[decoded.format].coder(schema).decode(decoded.encoded)


def _binary_message(id_, data):
    # Without a zero it is text, for flatc or capnp to read.
    if b"\0" in data:
        _message(id_, data)


def _avro_data(data):
    if not data.startswith(b"Obj\1"):
        return _message("avro", data)
    inputs = _inputs([Upload("a.avro", data)])
    return _round_trip(FORMATS["avro"], inputs.schemas["avro"], inputs.payloads[0].documents)


def _result_file(data):
    shown = preview(read_results(data), [size("json", 100), size("protobuf", 50)], {})
    shown.model_dump_json()
    for row in shown.rows:
        assert row.benchmark.problem or 0 < row.median_ns < math.inf


def _push(data):
    targets = [checking.Target("a.json", items, "json", "ab", False) for items in (None, 10)]
    checked = checking.check_push(read_push(data, is_json(data, "")), targets)
    for each in (checked.environment, *checked.measurements, *checked.skipped):
        each.model_dump_json()
    for measurement in checked.measurements:
        assert min(measurement.samples) <= measurement.value <= max(measurement.samples)


def _results(data):
    with suppress(PayloadbenchError):
        return _push(data)
    return _result_file(data)


TARGETS = {
    "json": Target(seeds.json_texts, _json_text),
    "binary-files": Target(seeds.binary_files, _binary_file),
    "thrift-schema": Target(seeds.thrift_schemas, partial(_schema_text, "thrift")),
    "thrift-data": Target(seeds.thrift_data, partial(_message, "thrift")),
    "flatbuffers-schema": Target(seeds.flatbuffers_schemas, _compiled_schema),
    "flatbuffers-data": Target(seeds.flatbuffers_data, partial(_binary_message, "flatbuffers")),
    "capnproto-data": Target(seeds.capnproto_data, partial(_binary_message, "capnproto")),
    "avro-schema": Target(seeds.avro_schemas, partial(_schema_text, "avro")),
    "avro-data": Target(seeds.avro_data, _avro_data),
    "protobuf-data": Target(seeds.protobuf_data, partial(_message, "protobuf")),
    "openapi": Target(seeds.specs, partial(_spec, "a.yaml")),
    "xml": Target(seeds.xml_texts, _xml),
    "xsd": Target(seeds.xsds, partial(_spec, "a.xsd")),
    "envelopes": Target(seeds.envelopes, _envelope),
    "results": Target(seeds.results, _results),
}
