"""Spells Ruby. Text from uploads gets into generated code only through `literal`."""

import re
from collections.abc import Iterable

from payloadbench_worker.runtimes.routines import Lines

_UNSAFE = re.compile(r"[^A-Za-z0-9 _.,:;/@$%&*+=<>()\[\]{}!?|~^-]")


def literal(text: str) -> str:
    return '"' + _UNSAFE.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", text) + '"'


def indented(lines: Iterable[str]) -> Lines:
    return [f"  {line}" for line in lines]


def block(header: str, body: Iterable[str]) -> Lines:
    return [header, *indented(body), "end"]
