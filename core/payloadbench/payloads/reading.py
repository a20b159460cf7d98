"""Decides what an uploaded payload is, from its content, its name and the uploaded schemas."""

import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.payloads import captures
from payloadbench.payloads.json_text import LINES_SUFFIXES, read_json
from payloadbench.payloads.payload import Payload
from payloadbench.payloads.self_describing import SUFFIXES, read_self_describing
from payloadbench.payloads.sniffing import signature, unreadable
from payloadbench.payloads.text import decode_text, looks_like_text, preview

# By language: reads a payload (name, content) with the schema uploaded in it.
SchemaReaders: TypeAlias = Mapping[str, Callable[[str, bytes], Payload]]

_JSON_SUFFIXES = (".json", ".jsonc", ".json5", ".geojson", ".har", *LINES_SUFFIXES)
_JSON_START = re.compile(r"[\[{\x1e]|/[/*]")
_CBOR_SELF_DESCRIBED = b"\xd9\xd9\xf7"


def read_payload(name: str, data: bytes, readers: SchemaReaders, limits: Limits) -> Payload:
    """`data` is already unzipped."""
    plain_name = name.lower().removesuffix(".gz")
    named = next((id_ for id_, endings in SUFFIXES.items() if plain_name.endswith(endings)), None)
    is_text = looks_like_text(data)
    if not data or (is_text and not named and not decode_text(name, data, "replace").strip()):
        raise InputError("Empty payload", f"{name} is empty (line 1 has no value).", file=name)
    starts_as_json = bool(_JSON_START.match(preview(data))) and not signature(data)
    if named and not starts_as_json:
        return read_self_describing(named, name, data, limits)
    try:
        return _read_text(name, data, limits)
    except LimitError:
        raise
    except InputError as error:
        as_json = error
    if captures.is_http_capture(data) or as_json.title == captures.NO_JSON:
        raise as_json
    is_named_json = plain_name.endswith(_JSON_SUFFIXES)
    if starts_as_json and (is_text or is_named_json or not readers):
        # It may be flatc's dialect, or binary by chance. If not, JSON's error is the best guide.
        others = [r for id_, r in readers.items() if id_ == "flatbuffers" or not is_named_json]
        found, failures = _first(others, name, data)
        if found is None:
            # Whichever reader got further found the real fault.
            raise max([as_json, *failures], key=lambda error: error.line or 0)
        return found
    if signature(data):
        raise unreadable(name, data, None)
    found, failures = _first(list(readers.values()), name, data)
    if found is None and not is_text:
        found = _guess(name, data, limits)
    if found:
        return found
    if failures and not (is_text and is_named_json):
        detail = " ".join(failure.detail for failure in failures)
        first = failures[0]
        raise InputError(first.title, detail, file=name, line=first.line, column=first.column)
    raise unreadable(name, data, as_json if is_text or is_named_json else None)


def _read_text(name: str, data: bytes, limits: Limits) -> Payload:
    if captures.is_http_capture(data):
        return captures.read_http_capture(name, data, limits)
    text = decode_text(name, data)
    if text.startswith("HTTP/") and captures.is_http_capture(text.encode()):
        return captures.read_http_capture(name, text.encode(), limits)
    payload = read_json(name, text, limits)
    entries = captures.har_entries(payload.documents[0]) if len(payload.documents) == 1 else None
    return payload if entries is None else captures.read_har(name, entries, limits)


def _first(
    readers: list[Callable[[str, bytes], Payload]], name: str, data: bytes
) -> tuple[Payload | None, list[InputError]]:
    failures: list[InputError] = []
    for read in readers:
        try:
            return read(name, data), failures
        except LimitError:
            raise
        except InputError as error:
            failures.append(error)
    return None, failures


def _guess(name: str, data: bytes, limits: Limits) -> Payload | None:
    """Nearly any bytes are some scalars in either format, so every message must be a container."""
    if data[0] < 0x80:
        return None
    found = []
    over = None
    for format_ in ("cbor",) if data.startswith(_CBOR_SELF_DESCRIBED) else SUFFIXES:
        try:
            payload = read_self_describing(format_, name, data, limits)
        except LimitError as error:
            # Bytes of the one format can look endless in the other.
            over = over or error
            continue
        except InputError:
            continue
        if all(type(document) in (dict, list) for document in payload.documents):
            found.append(payload)
    if over and not found:
        raise over
    if len(found) > 1:
        raise InputError(
            "Ambiguous payload",
            f"{name} reads both as MessagePack and as CBOR. End its name with .msgpack or .cbor.",
            file=name,
        )
    return found[0] if found else None
