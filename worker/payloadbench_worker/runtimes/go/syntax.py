"""Spells Go. An upload's text gets into code only as made-up names, tags and `literal`."""

import re
from collections.abc import Iterable, Mapping

from payloadbench.model.types import ScalarKind
from payloadbench_worker.runtimes.routines import Lines

_OURS = ("blocks", "harness", "report", "rest", "rpc", "touch", "wire")
# By the name that code calls each.
_PACKAGES = {
    **{name: name for name in ("bytes", "io", "math", "reflect")},
    "gzip": "compress/gzip",
    "json": "encoding/json",
    "cbor": "github.com/fxamacker/cbor/v2",
    "flatbuffers": "github.com/google/flatbuffers/go",
    "msgpack": "github.com/vmihailenco/msgpack/v5",
    "proto": "google.golang.org/protobuf/proto",
    **{name: f"payloadbench/{name}" for name in _OURS},
}
_TEXT_OR_COMMENT = re.compile(r'`[^`]*`|"[^"\n]*"|//.*')
_QUALIFIER = re.compile(r"(?<![\w.])([a-z]\w*)\.[A-Z]")


def source_file(code: str, packages: Mapping[str, str]) -> str:
    """Imports exactly what the code uses, as Go demands. `packages` adds to the known ones."""
    used = set(_QUALIFIER.findall(_TEXT_OR_COMMENT.sub("", code)))
    known = sorted({**_PACKAGES, **packages}.items(), key=lambda pair: pair[1])
    imports = [
        f'\t"{path}"' if path.rpartition("/")[2] == name else f'\t{name} "{path}"'
        for name, path in known
        if name in used
    ]
    return "\n".join(["package main", "", "import (", *imports, ")", "", code, ""])


def indented(lines: Iterable[str]) -> Lines:
    return [f"\t{line}" for line in lines]


def block(header: str, body: Iterable[str]) -> Lines:
    return [f"{header} {{", *indented(body), "}"]


def switch(subject: str, cases: Mapping[str, Lines]) -> Lines:
    lines = [line for case, body in cases.items() for line in (f"case {case}:", *indented(body))]
    return [f"switch {subject} {{", *lines, "}"]


def literal(text: str) -> str:
    escaped = re.sub(rb"\W", lambda found: b"\\x%02x" % ord(found[0]), text.encode())
    return f'"{escaped.decode()}"'


def scalar_type(kind: ScalarKind) -> str:
    return {"bytes": "[]byte", "null": "any"}.get(kind, kind)
