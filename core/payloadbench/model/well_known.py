"""Records that are written as one string: timestamps, durations, field masks and UUID structs."""

import math
import re
import struct

from payloadbench.model import exact, times
from payloadbench.model.logical import Exact, Logical, Timestamp
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Record, Value

_SHAPES: dict[tuple[str, ...], Logical] = {
    ("Timestamp", "seconds", "nanos"): Timestamp(),
    ("Duration", "seconds", "nanos"): "duration",
    ("FieldMask", "paths"): "field-mask",
}
_HALVES = struct.Struct(">QQ")


def string_form(record: Record) -> Logical | None:
    """Which of these a record is. A copy in another schema language is known by its shape."""
    if isinstance(record.logical, Exact):
        return record.logical
    shape = (record.name.rpartition(".")[2], *(field.name for field in record.fields))
    return record.logical if record.logical in _SHAPES.values() else _SHAPES.get(shape)


def parse(form: Logical | None, text: str) -> dict[str, Value]:
    """The record's fields. `nanos` is exact, so it may have a fraction."""
    if isinstance(form, Exact):
        try:
            high, low = _HALVES.unpack(exact.to_wire(form, "bytes", text))
        except ValueError:
            raise MismatchError.expected(exact.expected(form), text) from None
        return {"high": high, "low": low}
    if form == "field-mask":
        snake = re.sub(r"[A-Z]", lambda found: f"_{found[0].lower()}", text)
        return {"paths": snake.split(",") if snake else []}
    try:
        moment = times.parse_duration(text) if form == "duration" else times.parse_timestamp(text)
    except ValueError:
        example = "1.5s" if form == "duration" else "2024-05-17T09:30:00Z"
        raise MismatchError.expected(f'a {form} such as "{example}"', text) from None
    seconds = math.trunc(moment) if form == "duration" else math.floor(moment)
    return {"seconds": seconds, "nanos": (moment - seconds) * times.NANOS}


def render(form: Logical | None, value: Value) -> str | None:
    """None where the fields hold what the string cannot say."""
    if isinstance(form, Exact):
        return str(exact.restore(form, _HALVES.pack(value["high"], value["low"])))
    if form == "field-mask":
        paths = ",".join(value.get("paths", ()))
        text = re.sub(r"_([a-z])", lambda found: found[1].upper(), paths)
        return text if parse(form, text)["paths"] == value.get("paths", []) else None
    fields = {"seconds": value.get("seconds", 0), "nanos": value.get("nanos", 0)}
    write = times.format_duration if form == "duration" else times.format_timestamp
    try:
        return text if parse(form, text := write(*fields.values())) == fields else None
    except (OverflowError, MismatchError):
        return None
