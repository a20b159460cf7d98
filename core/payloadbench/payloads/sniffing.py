"""Says what a file that cannot be read looks like."""

import re

from payloadbench.errors import InputError
from payloadbench.payloads.text import looks_like_text, preview

ACCEPTED = (
    "Payloads may be JSON, JSON Lines, MessagePack, CBOR, an Avro container, a HAR file or "
    "`curl -i` output; or, with their schema, Protobuf (binary or text), FlatBuffers, Avro or "
    "Thrift. Any of them may be gzipped."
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
    r"<[?!\w]": "XML",
    r"version https://git-lfs": "a Git LFS pointer, not the file itself",
    r"(?ms).*^\s*(?:syntax\s*=|(?:message|table|struct) \w+\s*\{)": "a schema (upload it as one)",
    r"[^\n{]+\{\s*\"[^\n]*\}\s*(?:\n|$)": "a log with a prefix before the JSON on each line",
    r"---|(?:#.*\n|\n)*[\w\"'-]+:\s": "YAML, or Protobuf text without its schema",
    r"[^\n]*([,;\t])[^\n]*\n[^\n]*\1": "CSV or another table",
}


def signature(data: bytes) -> str | None:
    return next((label for magic, label in _SIGNATURES.items() if data.startswith(magic)), None)


def unreadable(name: str, data: bytes, as_json: InputError | None) -> InputError:
    if looks := signature(data):
        return _refusal(name, f"{name} looks like {looks}.")
    if not looks_like_text(data):
        where = f" As JSON, it fails at line {as_json.line}." if as_json and as_json.line else ""
        return _refusal(name, f"{name} looks like binary data, perhaps without its schema.{where}")
    start = preview(data)
    looks = next((label for form, label in _TEXTS.items() if re.match(form, start)), "plain text")
    error = _refusal(name, f"{name} looks like {looks}.{f' {as_json.detail}' if as_json else ''}")
    if as_json:
        error.line, error.column = as_json.line, as_json.column
    return error


def _refusal(name: str, finding: str) -> InputError:
    return InputError("Unreadable payload", f"{finding} {ACCEPTED}", file=name)
