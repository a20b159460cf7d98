"""The calls that a HAR file records. Their headers and query values go no further than here."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from payloadbench.errors import InputError
from payloadbench.model.types import Document
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File
from payloadbench.payloads.text import decode_text
from payloadbench.payloads.xml_text import encoding_of

# "other" is a page, a script, an image or a form. "missing" was sent, but not recorded.
# "binary" is a WebSocket's message, which has no media type.
BodyKind = Literal[
    "json", "xml", "events", "msgpack", "cbor", "protobuf", "grpc", "binary", "other", "missing"
]

STARTS_AS_HAR = re.compile(r'[^{]*\{\s*"?log\b')
# Prefixes that some servers put before JSON to stop it being run as a script.
GUARD = re.compile(r"\A\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)")

_KINDS: dict[BodyKind, str] = {
    "other": r"^(?:image|font|audio|video)/|/css|wasm|xhtml|multipart",
    "json": "json",
    "grpc": r"grpc|connect\+proto",
    "protobuf": "proto",
    "msgpack": "msgpack",
    "cbor": "cbor",
    "xml": "xml",
    "events": "event-stream",
}
# `deflate` is gzip's algorithm under a shorter header.
_COMPRESSORS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}
_MISSHAPEN = (InputError, ValueError, KeyError, TypeError, AttributeError, RecursionError)
_NAME = r"[A-Za-z_]\w{0,99}"
# The operation's name, or else its first field.
_GRAPHQL = re.compile(
    rf"(?m)^[ \t]*(?:(?:query|mutation|subscription)\s+({_NAME})\s*[({{@]"
    rf"|(?:(?:query|mutation|subscription)\s*(?:\([^)]{{0,2000}}\)\s*)?|\A)\{{\s*({_NAME}))"
)


@dataclass(frozen=True)
class Body:
    kind: BodyKind
    data: bytes = b""
    # The compressor that it travelled with.
    compression: str | None = None


@dataclass(frozen=True)
class Exchange:
    # "WS" for a WebSocket, whose bodies are the messages that it sent and received.
    method: str
    host: str
    path: str
    # Zero if no answer came.
    status: int
    request: list[Body] = field(default_factory=list)
    response: list[Body] = field(default_factory=list)
    # What tells calls to one path apart, in GraphQL and JSON-RPC.
    operation: str = ""
    cached: bool = False


def exchanges(file: File) -> list[Exchange] | None:
    """None unless the file is a HAR."""
    if STARTS_AS_HAR.match(file.start):
        with suppress(*_MISSHAPEN):
            (root,) = read_json(file).documents
            entries = root["log"]["entries"]
            calls = [entry for entry in entries if entry.keys() & {"request", "response"}]
            whole = len(root) == 1 and all(e.keys() >= {"request", "response"} for e in entries)
            if (whole and entries) or ("creator" in root["log"] and (calls or not entries)):
                return list(map(_exchange, calls))
    return None


def compressor_of(content_encoding: str) -> str | None:
    return _COMPRESSORS.get(content_encoding.strip().lower())


def _exchange(entry: Document) -> Exchange:
    request, response = _part(entry, "request"), _part(entry, "response")
    host = path = query = ""
    with suppress(*_MISSHAPEN):
        _, location, path, query, _ = urlsplit(str(request.get("url", "")))
        # What stands before an @ is a password.
        host = re.sub(r":(?:80|443)$", "", location.rpartition("@")[2].lower())
    status = int(text) if re.fullmatch(r"[0-9]{3}", text := str(response.get("status", 200))) else 0
    if isinstance(frames := entry.get("_webSocketMessages"), list):
        packed = "gzip" if "deflate" in _header(response, "sec-websocket-extensions") else None
        sent, received = (list(_messages(frames, way, packed)) for way in ("send", "receive"))
        return Exchange("WS", host, path, status, sent, received)
    sent = _bodies(request, _part(request, "postData"))
    return Exchange(
        re.sub("[^A-Z]", "", str(request.get("method")).upper())[:20],
        host,
        path,
        status,
        sent,
        _events(entry) or _bodies(response, _part(response, "content")),
        _operation(sent, query),
        cached=status == 304 or bool(entry.get("_fromCache")),
    )


def _part(whole: Document, name: str) -> dict[str, Document]:
    return part if isinstance(part := whole.get(name), dict) else {}


def _header(message: Document, name: str) -> str:
    with suppress(*_MISSHAPEN):
        return "".join(h["value"] for h in message["headers"] if h["name"].lower() == name)
    return ""


def _bodies(message: Document, content: dict[str, Document]) -> list[Body]:
    media_type = str(content.get("mimeType") or _header(message, "content-type")).lower()
    kind = next((kind for kind, form in _KINDS.items() if re.search(form, media_type)), None)
    if not (text := content.get("text")):
        sizes = (content.get("size"), None if "size" in content else message.get("bodySize"))
        was_sent = any(isinstance(size, int) and size > 0 for size in sizes)
        return [Body("missing" if kind and kind != "other" else "other")] * was_sent
    if kind == "other" or (kind is None and "javascript" in media_type):
        return [Body("other")]
    try:
        is_base64 = "base64" in (content.get("encoding"), content.get("_encoding"))
        data = base64.b64decode(text) if is_base64 else text.encode(encoding_of(text[:200]))
        if "grpc-web-text" in media_type:
            # Each frame has its own padding.
            data = b"".join(map(base64.b64decode, re.findall(rb"[^=]+=*", data)))
        return [_body(kind, data, compressor_of(_header(message, "content-encoding")))]
    except _MISSHAPEN:
        return [Body("missing")]


def _body(kind: BodyKind | None, data: bytes, compression: str | None = None) -> Body:
    if data.startswith(b"\x1f\x8b\x08"):
        return Body(kind or "json", data, "gzip")
    if kind in (None, "json"):
        with suppress(InputError):
            text = GUARD.sub("", decode_text("", data))
            if kind or text.lstrip().startswith(("{", "[")):
                return Body("json", text.encode(), compression)
    return Body(kind, data, compression) if kind else Body("other")


def _events(entry: Document) -> list[Body]:
    """Chrome keeps an EventSource's messages apart from its response, which has no text."""
    with suppress(*_MISSHAPEN):
        lines = (each["data"].replace("\n", "\ndata: ") for each in entry["_eventSourceMessages"])
        if text := "".join(f"data: {line}\n\n" for line in lines):
            return [Body("events", text.encode())]
    return []


def _messages(frames: list[Document], way: str, compression: str | None) -> Iterator[Body]:
    for frame in frames:
        with suppress(*_MISSHAPEN):
            if frame["type"] == way and frame.get("opcode") == 2:
                yield Body("binary", base64.b64decode(frame["data"]), compression)
            elif frame["type"] == way:
                # Socket.IO puts a packet's type before its JSON.
                text = re.sub(r"\A\d+(?=[\[{])", "", frame["data"])
                yield _body("xml" if text.startswith("<") else None, text.encode(), compression)


def _operation(sent: list[Body], query: str) -> str:
    with suppress(*_MISSHAPEN):
        if not sent:
            asked = dict(parse_qsl(query))
            return _named(asked) if asked.keys() & {"operationName", "variables"} else ""
        if re.search(rb'"(?:query|operationName|jsonrpc)"', sent[0].data):
            asked = json.loads(sent[0].data)
            names = map(_named, asked if isinstance(asked, list) else [asked])
            return "+".join(sorted(set(filter(None, names))))
    return ""


def _named(asked: Document) -> str:
    name = asked.get("method") if "jsonrpc" in asked else asked.get("operationName")
    if isinstance(name, str) and re.fullmatch(r"[A-Za-z_][\w./]{0,99}", name):
        return name
    found = _GRAPHQL.search(str(asked.get("query", "")).strip())
    return found[1] or found[2] if found else ""
