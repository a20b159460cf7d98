"""Places in a document, and its values, as they are written in messages."""

import json
import re

from payloadbench.model.numbers import Number
from payloadbench.model.types import Document

ROOT = "(root)"
_PLAIN_KEY = re.compile(r"[\w$@-]+")
_LONGEST = 80


def key_step(key: str) -> str:
    if _PLAIN_KEY.fullmatch(key) and len(key) <= _LONGEST:
        return f".{key}"
    return f"[{json.dumps(key[:_LONGEST], ensure_ascii=False)}]"


def path_of(steps: str) -> str:
    """Joined steps such as `.a[].b`, as a path to show."""
    return steps.removeprefix(".") or ROOT


def show(value: Document) -> str:
    """A value in a few words, or in JSON if that is short."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, bytes):
        return f"{len(value)} bytes"
    text = value.text if type(value) is Number else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def listed(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class MismatchError(Exception):
    """A value that its type cannot hold. Each level adds its step as this passes through."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.steps = ""

    @classmethod
    def expected(cls, what: str, found: Document) -> "MismatchError":
        return cls(f"expected {what}, but found {show(found)}")

    def under(self, step: str) -> "MismatchError":
        self.steps = step + self.steps
        return self

    def __str__(self) -> str:
        return f"at {path_of(self.steps)}: {self.problem}"
