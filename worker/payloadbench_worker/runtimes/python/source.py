"""Pieces of generated Python. Text from uploads gets into it only through these."""

import keyword
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from payloadbench_worker.runtimes.routines import Lines as Lines

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Source:
    text: str
    # Defined ahead of the text and not shown with it, such as a compiled schema.
    constants: dict[str, Any] = field(default_factory=dict)
    # Likewise: what the library's own generator wrote.
    generated: str = ""
    # What the text loads from its own folder, by name.
    files: dict[str, str] = field(default_factory=dict)


def module(*parts: str) -> str:
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def block(header: str, body: Iterable[str]) -> Lines:
    return [f"{header}:", *(f"    {line}" for line in list(body) or ["pass"])]


def literal(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    text = ascii(value)
    if isinstance(value, str) and text.count("'") == 2 and '"' not in text:
        return f'"{text[1:-1]}"'
    return text


def is_identifier(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and not keyword.iskeyword(name)


def attribute(subject: str, name: str) -> str:
    return f"{subject}.{name}" if is_identifier(name) else f"getattr({subject}, {literal(name)})"


class Identifiers:
    """Gives each name its own identifier, as near to the name as Python allows."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._given: dict[object, str] = {}
        self._taken = set(reserved)

    def of(self, key: object, wanted: str) -> str:
        if key not in self._given:
            stem = re.sub(r"[^A-Za-z0-9_]", "_", wanted).lstrip("_")
            name = stem = stem if stem[:1].isalpha() else f"x{stem}"
            number = 1
            while name in self._taken or keyword.iskeyword(name):
                number += 1
                name = f"{stem}_{number}"
            self._taken.add(name)
            self._given[key] = name
        return self._given[key]

    def of_type(self, qualified: str, prefix: str = "") -> str:
        return self.of((prefix, qualified), prefix + qualified.rpartition(".")[2])
