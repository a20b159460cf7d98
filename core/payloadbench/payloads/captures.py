"""Takes the JSON response bodies out of HAR files and `curl -i` output."""

import base64
import re

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.model.types import Document
from payloadbench.payloads.archives import gunzip
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import Payload
from payloadbench.payloads.text import decode_text

NO_JSON = "No JSON in the capture"

_HEADERS = re.compile(rb"\s*HTTP/\d(?:\.\d)? \d{3}[^\n]*\n(?:[^\r\n][^\n]*\n)*(?:\r?\n|$)")
_NEXT_RESPONSE = re.compile(rb"(?<=[\n\]}])HTTP/\d(?:\.\d)? \d{3}[^\n]{0,200}\n")
# Prefixes that some servers put before JSON to stop it being run as a script.
_GUARD = re.compile(r"\A\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)")


def is_http_capture(data: bytes) -> bool:
    return _HEADERS.match(data) is not None


def read_http_capture(name: str, data: bytes, limits: Limits) -> Payload:
    documents: list[Document] = []
    start = 0
    while headers := _HEADERS.match(data, start):
        following = _NEXT_RESPONSE.search(data, headers.end())
        start = following.start() if following else len(data)
        body = decode_text(name, gunzip(name, data[headers.end() : start], limits), "replace")
        if body.lstrip()[:1] in ("{", "[", ")"):
            body = _GUARD.sub("", body)
            try:
                documents += read_json(name, body, limits).documents
            except InputError:
                # Again, behind blank lines that make the error's line number the file's.
                read_json(name, "\n" * data.count(b"\n", 0, headers.end()) + body, limits)
                raise
    return _bodies(name, "HTTP capture", documents, left_out=0)


def har_entries(document: Document) -> list[Document] | None:
    log: Document = document.get("log") if type(document) is dict and len(document) == 1 else {}
    entries = log.get("entries") if type(log) is dict else None
    if type(entries) is not list or not (entries or "creator" in log):
        return None
    is_har = all(type(e) is dict and "request" in e and "response" in e for e in entries)
    return entries if is_har else None


def read_har(name: str, entries: list[Document], limits: Limits) -> Payload:
    documents: list[Document] = []
    left_out = 0
    for entry in entries:
        try:
            found = _har_body(name, entry["response"]["content"], limits)
        except LimitError:
            raise
        except (InputError, ValueError, AttributeError, KeyError, TypeError):
            found = []
        documents += found
        left_out += not found
    return _bodies(name, "HAR capture", documents, left_out)


def _har_body(name: str, content: Document, limits: Limits) -> list[Document]:
    text = content["text"]
    if content.get("encoding") == "base64":
        text = decode_text(name, base64.b64decode(text))
    text = _GUARD.sub("", decode_text(name, text.encode()))
    media_type = (content.get("mimeType") or "").lower()
    if "json" not in media_type and ("javascript" in media_type or text.lstrip()[:1] not in "{["):
        return []
    return read_json(name, text, limits).documents


def _bodies(name: str, kind: str, documents: list[Document], left_out: int) -> Payload:
    if not documents:
        raise InputError(
            NO_JSON,
            f"{name} is a capture of HTTP traffic, but no response in it has a JSON body. "
            "Save the capture with its content.",
            file=name,
        )
    note = f"{name} is a capture: its JSON response bodies were measured ({len(documents):,})."
    if left_out:
        note += f" Responses without one were left out ({left_out:,})."
    return Payload(name, kind, documents, notes=[note])
