"""Reads a payload that is already Protobuf: binary, framed or not, or the text format."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from google.protobuf import text_format
from google.protobuf.message import DecodeError, Message

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.protobuf.coder import ProtobufCoder, root_name
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.protobuf.framing import delimited, grpc_compression, grpc_frames, registry
from payloadbench.formats.protobuf.hiding import parse_text
from payloadbench.formats.protobuf.survey import Survey, count_values
from payloadbench.limits import Limits
from payloadbench.model.rendering import render

TEXT_SUFFIXES = (".txtpb", ".textproto", ".textpb", ".pbtxt", ".prototxt", ".asciipb")

_TITLE = "The payload does not match the Protobuf schema"
_TOO_DEEP = "it nests more than 100 messages, where Protobuf's parsers stop."
_UNPARSABLE = "its bytes do not parse. It may be cut short, compressed, or of another type."
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_GRPC = "gRPC frames"
_FRAMINGS: dict[str, Callable[[str, bytes, Limits], list[bytes] | None]] = {
    _GRPC: grpc_frames,
    "a length-delimited stream": delimited,
    # kcat ends each message with a line feed.
    "lines with schema registry headers": partial(registry, between=b"\n"),
    "messages with schema registry headers": registry,
}


@dataclass(frozen=True)
class _Reading:
    messages: list[Message]
    survey: Survey
    # The size of the messages as uploaded, if they were binary.
    size: int | None = None
    framing: str | None = None


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    reading = _read(name, content, schema, limits)
    coder, root = ProtobufCoder(schema), root_name(schema.model)
    values = list(map(coder.reader(root), reading.messages))
    if coder.mended_strings and reading.survey.unknown:
        # Either is legal. Together they are the mark of other bytes that happen to parse.
        raise _mismatch(name, root, "it has both unknown fields and strings that are not UTF-8.")
    try:
        documents = render(schema.model, values, coder, quote_int64=True)
    except UnsupportedError:
        raise _mismatch(name, root, "an Any does not hold the type that it names.") from None
    encoded = [type(m).SerializeToString(m, deterministic=True) for m in reading.messages]
    size = sum(map(len, encoded))
    notes = []
    if reading.framing:
        notes.append(f"{name} was read as {reading.framing}. Sizes leave the framing out.")
    if reading.size not in (None, size):
        notes.append(
            f"The messages in {name} take {reading.size:,} bytes as uploaded and {size:,} when "
            "encoded again with the schema, which is what is measured."
        )
    if coder.mended_strings:
        notes.append(
            f"{name} has strings that are not UTF-8 ({coder.mended_strings:,}). Protobuf keeps "
            "their bytes, and other formats get replacement characters."
        )
    # An Any's content may have unknown fields of its own.
    holds_any = "google.protobuf.Any" in schema.model.reachable()
    differs = reading.survey.unknown or coder.mended_strings or holds_any
    unknown = dict(reading.survey.unknown)
    compression = grpc_compression(content) if reading.framing == _GRPC else None
    return Decoded("protobuf", documents, encoded if differs else None, unknown, notes, compression)


def _read(name: str, content: bytes, schema: Schema, limits: Limits) -> _Reading:
    if _CONTROL.search(content):
        return _read_binary(name, content, schema, limits)
    try:
        return _read_text(name, content, schema, limits)
    except InputError as as_text:
        if name.lower().endswith(TEXT_SUFFIXES):
            raise
        # A short binary message can be all printable characters.
        try:
            reading = _read_binary(name, content, schema, limits)
        except InputError:
            raise as_text from None
        if reading.survey.unknown:
            raise
        return reading


def _read_text(name: str, content: bytes, schema: Schema, limits: Limits) -> _Reading:
    root = root_name(schema.model)
    try:
        message = parse_text(content.decode("utf-8-sig"), schema.compiled, root)
    except text_format.ParseError as error:
        line = error.GetLine()
        where = f"{name}, line {line}," if line else name
        problem = re.sub(r"^\d+(:\d+)? : ", "", str(error))[-300:]
        raise InputError(
            _TITLE,
            f"{where} is not {root} in Protobuf's text format: {problem}",
            file=name,
            line=line,
            column=error.GetColumn(),
        ) from None
    except (ValueError, TypeError) as error:
        raise _mismatch(name, root, str(error)) from None
    except RecursionError:
        raise limits.refusal("max_depth", f"The nesting of {name}") from None
    if missing := _missing(message):
        raise _mismatch(name, root, missing)
    return _Reading([message], Survey([]))


def _read_binary(name: str, content: bytes, schema: Schema, limits: Limits) -> _Reading:
    """Takes the framing under which the schema accounts for the most bytes."""
    root = root_name(schema.model)
    message_class = load(schema.compiled).message_class(root)

    def attempt(parts: list[bytes], framing: str | None) -> _Reading | str:
        try:
            messages = list(map(message_class.FromString, parts))
        except DecodeError as error:
            return _TOO_DEEP if "depth" in str(error).lower() else _UNPARSABLE
        size = sum(map(len, parts))
        # Every value takes at least a byte.
        if size > limits.max_values:
            values = count_values(messages, limits.max_values)
            limits.check("max_values", values, f"The number of values in {name}")
        reading = _Reading(messages, Survey(messages), size, framing)
        return _objection(reading) or reading

    first = attempt([content], None)
    if isinstance(first, _Reading) and not first.survey.unknown:
        return first
    attempts = [first] + [
        attempt(parts, framing)
        for framing, split in _FRAMINGS.items()
        if (parts := split(name, content, limits))
    ]
    readings = [found for found in attempts if isinstance(found, _Reading)]
    if not readings:
        raise _mismatch(name, root, str(first))
    return max(readings, key=lambda reading: reading.survey.known_bytes)


def _objection(reading: _Reading) -> str | None:
    """Why bytes that parse are still something else. Much does parse, as unknown fields."""
    survey = reading.survey
    if survey.mismatched:
        return f"{next(iter(survey.mismatched))} is encoded as another type than the schema's."
    if not survey.known_bytes and (survey.unknown or reading.framing):
        return "none of its fields is in the schema."
    return next(filter(None, map(_missing, reading.messages)), None)


def _missing(message: Any) -> str | None:
    missing: list[str] = []
    is_whole = type(message).IsInitialized(message, missing)
    return None if is_whole else f"it lacks the required {missing[0]}."


def _mismatch(name: str, root: str, problem: str) -> InputError:
    return InputError(_TITLE, f"{name} is not a {root} message: {problem}", file=name)
