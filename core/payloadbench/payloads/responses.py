"""Takes the bodies out of HTTP responses, as `curl -i` prints them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from payloadbench.formats import expanding
from payloadbench.payloads.archives import gunzip
from payloadbench.payloads.payload import File
from payloadbench.payloads.text import decode_text, looks_like_text

STATUS_LINE = re.compile(r"HTTP/\d(?:\.\d)? \d{3}")
_STATUS = rb"HTTP/\d(?:\.\d)? \d{3}[^\n]{0,200}"
_HEAD = re.compile(rb"\s*" + _STATUS + rb"\n(?:[^\r\n][^\n]*\n)*(?:\r?\n|$)")
# After a binary body, the next response starts wherever that ends.
_NEXT = re.compile(rb"(?<=[\n\]}>])%s\n|%s\r\n[\w-]+:" % (_STATUS, _STATUS))
_END = re.compile(rb"\s*(?:\Z|%s\n)" % _STATUS)
_HEADER = re.compile(r"(?m)^([\w-]+):(.*)$")
_OF_MESSAGES = re.compile(
    "proto|capnp|grpc|msgpack|cbor|avro|thrift|flatbuf|octet-stream|event-stream|^(?!.*(?:svg|html)).*xml"
)
_EXPANDERS = {"br": expanding.brotli, "zstd": expanding.zstd, "deflate": expanding.wrapped_deflate}


def responses(file: File) -> Iterator[tuple[File, str]]:
    """Each body that may be a message, with its Content-Encoding."""
    data = file.data if _HEAD.match(file.data) else decode_text(file.name, file.data).encode()
    position, line, room = 0, 1, file.limits.max_payload_bytes
    while head := _HEAD.match(data, position):
        headers = {k: v.strip() for k, v in _HEADER.findall(head[0].decode("latin-1").lower())}
        line += head[0].count(b"\n")
        position = _end_of_body(data, head.end(), headers.get("content-length", ""))
        sent, coding = data[head.end() : position], headers.get("content-encoding", "")
        body = _expanded(file, sent, coding)
        room -= len(body)
        if room < 0:
            raise file.limits.refusal("max_payload_bytes", f"The size of {file.name}, expanded,")
        media_type = headers.get("content-type", "")
        is_binary = re.search(
            "proto|capnp|grpc(?!.*json)|avro(?!.*json)|thrift|flatbuf", media_type
        )
        text = decode_text(file.name, body, "replace").lstrip()
        if text.startswith(("{", "[", ")")) and (looks_like_text(body) or not is_binary):
            yield (
                replace(file, data=text.encode(), media_type="application/json", line=line),
                coding,
            )
        elif body and (
            _OF_MESSAGES.search(media_type) or not (media_type or looks_like_text(body))
        ):
            yield replace(file, data=body, media_type=media_type or "unknown"), coding
        line += sent.count(b"\n")


def _end_of_body(data: bytes, start: int, length: str) -> int:
    """The length is that of the body as it was sent, which curl may have expanded since."""
    end = start + int(length) if re.fullmatch("[0-9]{1,12}", length) else len(data) + 1
    if end <= len(data) and _END.match(data, end) and not _HEAD.match(data, start):
        return end
    following = _NEXT.search(data, start)
    return following.start() if following else len(data)


def _expanded(file: File, body: bytes, coding: str) -> bytes:
    try:
        if coding in _EXPANDERS:
            return _EXPANDERS[coding](body, file.limits.max_payload_bytes) or body
    except expanding.TooLargeError:
        raise file.limits.refusal(
            "max_payload_bytes", f"The size of {file.name}, expanded,"
        ) from None
    except expanding.DAMAGED:
        # With --compressed, curl expands the body and leaves the header.
        pass
    return gunzip(file.name, body, file.limits)
