"""Records that Protobuf's JSON writes as one string: timestamps, durations and field masks."""

import math
import re

from payloadbench.model import times
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Record, Value

_FORMS = {
    "timestamp": 'a timestamp such as "2024-05-17T09:30:00Z"',
    "duration": 'a duration such as "1.5s"',
}


def string_form(record: Record) -> str | None:
    """Which of these a record is. A copy in another schema language is known by its shape."""
    if record.logical in ("timestamp", "duration", "field-mask"):
        return record.logical
    shape = (record.name.rpartition(".")[2], *(field.name for field in record.fields))
    forms: dict[tuple[str, ...], str] = {
        ("Timestamp", "seconds", "nanos"): "timestamp",
        ("Duration", "seconds", "nanos"): "duration",
        ("FieldMask", "paths"): "field-mask",
    }
    return forms.get(shape)


def parse(form: str, text: str) -> dict[str, Value]:
    """The record's fields. `nanos` is exact, so it may have a fraction."""
    if form == "field-mask":
        snake = re.sub(r"[A-Z]", lambda found: f"_{found[0].lower()}", text)
        return {"paths": snake.split(",") if snake else []}
    try:
        exact = times.parse_timestamp(text) if form == "timestamp" else times.parse_duration(text)
    except ValueError:
        raise MismatchError.expected(_FORMS[form], text) from None
    seconds = math.floor(exact) if form == "timestamp" else math.trunc(exact)
    return {"seconds": seconds, "nanos": (exact - seconds) * times.NANOS}


def render(form: str, value: Value) -> str | None:
    """None where the fields hold what the string cannot say."""
    if form == "field-mask":
        paths = ",".join(value.get("paths", ()))
        text = re.sub(r"_([a-z])", lambda found: found[1].upper(), paths)
        return text if parse(form, text)["paths"] == value.get("paths", []) else None
    fields = {"seconds": value.get("seconds", 0), "nanos": value.get("nanos", 0)}
    write = times.format_timestamp if form == "timestamp" else times.format_duration
    try:
        text = write(*fields.values())
        return text if parse(form, text) == fields else None
    except (OverflowError, MismatchError):
        return None
