"""Takes the response bodies out of HAR files and `curl -i` output."""

import base64
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from payloadbench.errors import InputError, LimitError
from payloadbench.model.types import Document
from payloadbench.payloads.archives import gunzip
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File, Payload
from payloadbench.payloads.text import decode_text

_HEAD = re.compile(rb"\s*HTTP/\d(?:\.\d)? \d{3}[^\n]*\n(?:[^\r\n][^\n]*\n)*(?:\r?\n|$)")
_NEXT_RESPONSE = re.compile(rb"(?<=[\n\]}])(?=HTTP/\d(?:\.\d)? \d{3}[^\n]{0,200}\n)")
# Prefixes that some servers put before JSON to stop it being run as a script.
_GUARD = re.compile(r"\A\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)")
_CONTENT_ENCODING = re.compile(rb"(?im)^content-encoding:(.*)$")
# `deflate` is gzip's algorithm under a shorter header.
_COMPRESSORS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}
_MISSHAPEN = (InputError, ValueError, KeyError, TypeError, AttributeError)


def curl(file: File) -> list[File]:
    if not re.match(r"HTTP/\d(?:\.\d)? \d{3}", file.start):
        return [file]
    data = file.data if _HEAD.match(file.data) else decode_text(file.name, file.data).encode()
    bodies, line = [], 1
    for response in _NEXT_RESPONSE.split(data):
        if head := _HEAD.match(response):
            body = gunzip(file.name, response[head.end() :], file.limits)
            text = decode_text(file.name, body, "replace")
            if text.lstrip().startswith(("{", "[", ")")):
                coding = b"".join(_CONTENT_ENCODING.findall(head[0])).decode("latin-1")
                bodies.append(_json(file, text, coding, line + head[0].count(b"\n")))
        line += response.count(b"\n")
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
    documents: list[Document] = []
    left_out = 0
    carried: Counter[str | None] = Counter()
    for body in file.bodies:
        try:
            documents += read(body).documents
            carried[body.compression] += len(body.data)
        except InputError as error:
            if body.line or isinstance(error, LimitError):
                raise
            left_out += 1
    if not documents:
        detail = (
            f"{file.name} is a capture of HTTP traffic, but no response in it has a JSON body. "
            "Save the capture with its content."
        )
        raise InputError("No JSON in the capture", detail, file=file.name)
    note = f"{file.name} is a capture: its JSON response bodies were measured ({len(documents):,})."
    note += f" Responses without one were left out ({left_out:,})." * bool(left_out)
    ((compression, _),) = carried.most_common(1)
    return Payload(file.name, file.capture, documents, "json", compression, notes=[note])


def _json(file: File, text: str, coding: str, line: int = 0) -> File:
    data = _GUARD.sub("", text).encode()
    body = File(file.name, data, file.limits, media_type="application/json", line=line)
    body.compression = _COMPRESSORS.get(coding.strip().lower())
    return body
