"""From uploads to sizes: read, bind, encode, verify."""

import gc
import sys
from collections.abc import Container, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from payloadbench.errors import PayloadbenchError
from payloadbench.formats.base import Format
from payloadbench.formats.registry import BLOB_FORMATS, FORMATS, LANGUAGES
from payloadbench.model.arrays import LONG_ARRAY, has_blobs
from payloadbench.model.inference import describe
from payloadbench.model.map_keys import Decisions
from payloadbench.model.read_paths import share_read
from payloadbench.model.types import Model
from payloadbench.prepare.bound import bind_uploaded, loose_note, unfilled_paths
from payloadbench.prepare.breakdown import break_down
from payloadbench.prepare.case import Case
from payloadbench.prepare.close_calls import close_calls
from payloadbench.prepare.deriving import Schemas
from payloadbench.prepare.edits import edits_by_language
from payloadbench.prepare.encoders import DocumentEncoder, Encoder, SchemaEncoder
from payloadbench.prepare.events import Bundle, Encoded, Event, Job, Read, SchemaReady
from payloadbench.prepare.inputs import read_inputs
from payloadbench.prepare.partial_reads import settle_paths
from payloadbench.prepare.sizing import size_of
from payloadbench.prepare.sweeps.cases import make_cases
from payloadbench.results import Levels, PayloadInfo, Skipped

# Walks recurse several frames for each level of a document.
_FRAMES_PER_LEVEL = 50


class ReadJob(NamedTuple):
    schemas: Schemas
    payloads: list[PayloadInfo]
    notes: list[str]


def read_job(job: Job) -> ReadJob:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), job.limits.max_depth * _FRAMES_PER_LEVEL))
    # Documents are millions of objects in no cycle, which the collector would walk again and again.
    gc.set_threshold(100_000)
    inputs = read_inputs(job)
    cases, infos, sweep_notes = make_cases(inputs, job.options, job.limits)
    uploaded = {
        id_: bind_uploaded(LANGUAGES[id_], schema, cases) for id_, schema in inputs.schemas.items()
    }
    chosen = dict.fromkeys(job.options.records, False) | dict.fromkeys(job.options.maps, True)
    schemas = Schemas(uploaded, cases, Decisions(chosen))
    inputs.notes.extend(close_calls(schemas, inputs.payloads, infos))
    for id_, files in edits_by_language(job).items():
        schemas.edit(LANGUAGES[id_], files)
    return ReadJob(schemas, infos, inputs.notes + sweep_notes)


def prepare(job: Job, *, compress: bool = True, only: Container[str] = FORMATS) -> Iterator[Event]:
    """Raises `InputError`, before its first event, if the uploads cannot be used."""
    schemas, infos, notes = read_job(job)
    cases, uploaded = schemas.cases, schemas.uploaded
    documents = [document for case in cases for document in case.documents]
    described = describe(documents)
    formats = [format_ for format_ in FORMATS.values() if format_.id not in BLOB_FORMATS]
    has_long_lists = any(case.survey.longest_list >= LONG_ARRAY for case in cases)
    if has_long_lists and has_blobs(describe(documents, blobs=True)):
        formats += [FORMATS["protobuf-bytes"]] * bool(schemas.blob_model) + [FORMATS["json-base64"]]
    formats = [format_ for format_ in formats if format_.id in only]
    loose = [note for id_, bound in uploaded.items() for note in loose_note(bound, LANGUAGES[id_])]
    paths, widenings = settle_paths(job.options.read_paths, documents, described, schemas)
    shares = {case: share_read(case.documents, paths) for case in cases if paths}
    yield Read(
        payloads=infos,
        notes=list(dict.fromkeys(notes + loose + widenings)),
        roots=list(schemas.source.schema.roots) if schemas.source else [],
        unfilled=unfilled_paths(schemas.source) if schemas.source else [],
        expected=len(formats) * len(cases),
    )
    levels = job.options.levels if compress else None
    for format_ in formats:
        try:
            encoder = _encoder(format_, schemas, cases, described)
        except Exception as error:
            reason = _reason(error)
            yield from (_skipped(format_, case, reason) for case in cases)
            continue
        yield SchemaReady(format_.id, replace(encoder.schema, read_paths=paths))
        for case in cases:
            try:
                event: Event = _encode(format_, encoder, case, levels, shares.get(case))
            except Exception as error:
                event = _skipped(format_, case, _reason(error))
            yield event
            # Or its messages would be held while the next ones are made.
            del event


def _encoder(format_: Format, schemas: Schemas, cases: list[Case], described: Model) -> Encoder:
    if format_.language:
        return SchemaEncoder(format_, schemas.of(format_))
    return DocumentEncoder(format_, cases, None if format_.id in BLOB_FORMATS else described)


def _encode(
    format_: Format, encoder: Encoder, case: Case, levels: Levels | None, share: float | None
) -> Encoded:
    encoding = encoder.encode(case)
    size = size_of(format_, case, encoding, levels)
    size.read_share = share
    bundle = Bundle(
        payload=size.payload,
        items=size.items,
        format=size.format,
        messages=encoding.messages,
        values=encoding.values,
        lossy=size.fidelity == "lossy",
    )
    breakdown = break_down(format_.id, encoder.schema, encoding.messages, encoder.keys)
    return Encoded(size, bundle, breakdown)


def _reason(error: Exception) -> str:
    """A fault in one format's library, or in our use of it, costs only that format."""
    if isinstance(error, MemoryError):
        raise error
    if isinstance(error, PayloadbenchError):
        return error.detail
    return f"Encoding failed unexpectedly ({type(error).__name__}: {str(error)[:300]})."


def _skipped(format_: Format, case: Case, reason: str) -> Skipped:
    return Skipped(payload=case.payload.name, items=case.items, format=format_.id, reason=reason)
