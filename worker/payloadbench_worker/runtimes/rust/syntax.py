"""Spells Rust. Text from uploads gets into generated code only as made-up names and literals."""

import re
from collections.abc import Iterable

from payloadbench.model.types import ScalarKind
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.routines import Lines

_PRIMITIVES = {"null": "()", "bool": "bool", "string": "String", "bytes": "ByteBuf"}


def literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in escaped) + '"'


def scalar_type(kind: ScalarKind) -> str:
    return _PRIMITIVES.get(kind) or kind[0] + kind.lstrip("uintfloa")


def module(names: Names, definition: str) -> str:
    """Generators turn a type's name into this one, and back."""
    return re.sub(r"\B(?=[A-Z])", "_", names.of(definition)).lower()


def block(header: str, body: Iterable[str]) -> Lines:
    return [f"{header} {{", *(f"    {line}" for line in body), "}"]
