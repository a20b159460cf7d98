"""Says what a file that cannot be read looks like."""

import re

from payloadbench.errors import InputError
from payloadbench.payloads.payload import File

ACCEPTED = (
    "Payloads may be JSON, JSON Lines, XML, MessagePack, CBOR, an Avro container, a HAR file or "
    "`curl -i` output; or, with their schema, Protobuf (binary or text), FlatBuffers, Avro, "
    "Thrift or Cap'n Proto. Any of them may be gzipped, or saved in hex or base64."
)

_SIGNATURES = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"RIFF": "a media file",
    b"%PDF": "a PDF document",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"PAR1": "a Parquet file",
    b"ARROW1": "an Arrow file",
    b"SQLite format": "an SQLite database",
    b"\x7fELF": "a program",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh9": "a bzip2 archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"{\\rtf": "an RTF document",
}
_TEXTS = {
    r"(?i)<!doctype html|<html": "an HTML page",
    r"version https://git-lfs": "a Git LFS pointer, not the file itself",
    r"(?ms).*^\s*(?:syntax\s*=|(?:message|table|struct) \w+\s*\{)": "a schema (upload it as one)",
    r"[^\n{]+\{\s*\"[^\n]*\}\s*(?:\n|$)": "a log with a prefix before the JSON on each line",
    r"---|(?:#.*\n|\n)*[\w\"'-]+:\s": "YAML, or Protobuf text without its schema",
    r"[^\n]*([,;\t])[^\n]*\n[^\n]*\1": "CSV or another table",
}


def signature(data: bytes) -> str | None:
    return next((label for magic, label in _SIGNATURES.items() if data.startswith(magic)), None)


def unreadable(file: File, tried: InputError | None) -> InputError:
    texts = (label for form, label in _TEXTS.items() if re.match(form, file.start))
    plain = "binary data, perhaps without its schema"
    looks = signature(file.data) or (next(texts, "plain text") if file.is_text else plain)
    detail = f"{file.name} looks like {looks}.{f' {tried.detail}' if tried else ''} {ACCEPTED}"
    line, column = (tried.line, tried.column) if tried else (None, None)
    return InputError("Unreadable payload", detail, file=file.name, line=line, column=column)
