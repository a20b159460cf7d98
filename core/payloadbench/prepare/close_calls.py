"""Measures a payload both ways where an inferred record could as well be a map, or the reverse."""

from contextlib import suppress

from payloadbench.errors import UnsupportedError
from payloadbench.formats.registry import FORMATS
from payloadbench.model.binding import Binder
from payloadbench.model.map_keys import Decisions
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import Model
from payloadbench.payloads.payload import Payload
from payloadbench.prepare.deriving import Schemas
from payloadbench.results import FORMAT_LABELS, CloseCall, PayloadInfo

# One pays for each field that is there, and the other for each that could be.
_FORMATS = ("protobuf", "avro")
_MOST_CALLS = 2
_MUCH = 1.1


def close_calls(schemas: Schemas, payloads: list[Payload], infos: list[PayloadInfo]) -> list[str]:
    """Adds to `infos` those that move a size much, and gives notes."""
    decisions = schemas.decisions
    if schemas.source:
        return _unused_note(decisions)
    model, infer = schemas.model, schemas.infer
    # Keys that take less than this cannot matter, and most runs are spared the work.
    least = sum(payload.survey.values for payload in payloads) // 2
    doubts = sorted(decisions.doubts.items(), key=lambda pair: -pair[1].key_bytes)
    doubts = [(path, doubt) for path, doubt in doubts if doubt.key_bytes > least][:_MOST_CALLS]
    notes = _unused_note(decisions)
    with suppress(UnsupportedError, MismatchError):
        chosen = _sizes(model, payloads) if doubts else []
        for path, doubt in doubts:
            other = _sizes(infer(Decisions(decisions.is_map | {path: not doubt.is_map})), payloads)
            for info, ours, theirs in zip(infos, chosen, other, strict=True):
                if any(max(ours[f], theirs[f]) > _MUCH * min(ours[f], theirs[f]) for f in ours):
                    as_map, as_record = (ours, theirs) if doubt.is_map else (theirs, ours)
                    call = CloseCall(
                        path=path, is_map=doubt.is_map, as_map=as_map, as_record=as_record
                    )
                    info.close_calls.append(call)
                    notes.append(_note(call, info.name))
    return notes


def _unused_note(decisions: Decisions) -> list[str]:
    unused = [path for path in decisions.is_map if path not in decisions.applied]
    note = (
        f"`maps` and `records` change nothing at {listed(unused)}. They apply to an inferred "
        "schema's objects, and a record has at most 1,000 fields."
    )
    return [note] * bool(unused)


def _sizes(model: Model, payloads: list[Payload]) -> list[dict[str, int]]:
    sizes: list[dict[str, int]] = [{} for _ in payloads]
    for format_ in map(FORMATS.__getitem__, _FORMATS):
        assert format_.language
        schema = format_.language.derive(model)
        coder, bind = format_.coder(schema), Binder(schema.model).bind
        for payload, found in zip(payloads, sizes, strict=True):
            found[format_.id] = sum(map(len, coder.encode(list(map(bind, payload.documents)))))
    return sizes


def _note(call: CloseCall, payload: str) -> str:
    figures = "; ".join(
        f"{FORMAT_LABELS[id_]} {call.as_map[id_]:,} B as a map, {size:,} B as a record"
        for id_, size in call.as_record.items()
    )
    taken, other = ("map", "record") if call.is_map else ("record", "map")
    return (
        f"Close call: {call.path} is measured as a {taken}. {payload} takes: {figures}. A record "
        f"needs a new schema for each new key. For a {other}, add the path to `{other}s`."
    )
