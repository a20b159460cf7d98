"""Takes the response bodies out of HAR files and `curl -i` output."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.allowance import Allowance
from payloadbench.model.documents import levels
from payloadbench.model.types import Document
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File, Payload, merged
from payloadbench.payloads.responses import STATUS_LINE, responses
from payloadbench.payloads.text import decode_text
from payloadbench.results import FORMAT_LABELS

# Prefixes that some servers put before JSON to stop it being run as a script.
_GUARD = re.compile(r"\A\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)")
# `deflate` is gzip's algorithm under a shorter header.
_COMPRESSORS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}
_MISSHAPEN = (InputError, ValueError, KeyError, TypeError, AttributeError)


def curl(file: File) -> list[File]:
    if not STATUS_LINE.match(file.start):
        return [file]
    bodies = []
    for body, coding in responses(file):
        data = _GUARD.sub("", body.data.decode()).encode() if body.line else body.data
        bodies.append(replace(body, data=data, compression=_COMPRESSORS.get(coding)))
    return [replace(file, capture="HTTP capture", bodies=bodies)]


def har(file: File) -> list[File]:
    if re.match(r'[^{]*\{\s*"?log\b', file.start):
        with suppress(*_MISSHAPEN):
            (root,) = read_json(file).documents
            entries = root["log"]["entries"]
            is_har = len(root) == 1 and all(e.keys() >= {"request", "response"} for e in entries)
            if is_har and (entries or "creator" in root["log"]):
                bodies = [_json(file, _har_body(entry), _har_coding(entry)) for entry in entries]
                return [replace(file, capture="HAR capture", bodies=bodies)]
    return [file]


def _har_body(entry: Document) -> str:
    with suppress(*_MISSHAPEN):
        content = entry["response"]["content"]
        text, media_type = content["text"], (content.get("mimeType") or "").lower()
        data = base64.b64decode(text) if content.get("encoding") == "base64" else text.encode()
        text = _GUARD.sub("", decode_text("", data))
        if "json" in media_type or ("javascript" not in media_type and text.lstrip()[:1] in "{["):
            return text
    return ""


def _har_coding(entry: Document) -> str:
    with suppress(*_MISSHAPEN):
        headers = entry["response"]["headers"]
        return "".join(h["value"] for h in headers if h["name"].lower() == "content-encoding")
    return ""


def read_bodies(file: File, read: Callable[[File], Payload]) -> Payload:
    """Of bodies in several formats, those of the one that has the most bytes."""
    parts: dict[str | None, list[Payload]] = defaultdict(list)
    carried: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    spend, failure = Allowance(file.name, file.limits).spend, None
    for body in file.bodies:
        try:
            part = read(replace(body, has_schema=file.has_schema, has_decimals=file.has_decimals))
        except InputError as error:
            if body.line or isinstance(error, LimitError):
                raise
            failure = failure or (error if body.data and body.named != "json" else None)
            continue
        spend(sum(map(len, levels(part.documents))), 0)
        parts[part.format].append(part)
        carried[part.format][body.compression or part.compression] += len(body.data)
    if not parts:
        detail = (
            f"{file.name} is a capture of HTTP traffic, but no response in it has a body that can "
            f"be measured. {failure.detail if failure else 'Save the capture with its content.'}"
        )
        raise InputError("No messages in the capture", detail, file=file.name)
    format_ = max(parts, key=lambda each: carried[each].total())
    payload, left_out = merged(file, parts[format_]), len(file.bodies) - len(parts[format_])
    payload.kind, payload.lines = file.capture, []
    ((payload.compression, _),) = carried[format_].most_common(1)
    label, count = FORMAT_LABELS[format_ or "json"], len(payload.documents)
    note = f"{file.name} is a capture: its {label} response bodies were measured ({count:,})."
    note += f" Responses without one were left out ({left_out:,})." * bool(left_out)
    payload.notes = [note, *(n for n in payload.notes if "several messages" not in n)]
    return payload


def _json(file: File, text: str, coding: str) -> File:
    data = _GUARD.sub("", text).encode()
    body = File(file.name, data, file.limits, media_type="application/json")
    body.compression = _COMPRESSORS.get(coding.strip().lower())
    return body
