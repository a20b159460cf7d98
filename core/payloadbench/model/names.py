"""Identifiers that every schema language accepts, made from any key."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+[a-z]*")
_LONGEST = 60


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(plain[:_LONGEST])


def snake_case(text: str, fallback: str = "field") -> str:
    name = "_".join(word.lower() for word in _words(text))
    if not name:
        return fallback
    return f"{fallback}_{name}" if name[0].isdigit() else name


def pascal_case(text: str, fallback: str = "Item") -> str:
    name = "".join(word.capitalize() for word in _words(text))
    return name if name[:1].isalpha() else fallback + name


def singular(name: str) -> str:
    """The name for one item of a list called `name`."""
    if name.endswith("ies") and not name.lower().endswith(("series", "movies", "cookies")):
        return name[:-3] + "y"
    if name.endswith(("sses", "xes", "ches", "shes", "tuses")):
        return name[:-2]
    if name.endswith("s") and len(name) > 2 and not name.endswith(("ss", "us", "is", "ies")):
        return name[:-1]
    return name


def fold(name: str) -> str:
    """What is left of a name when case and separators are ignored."""
    return name.replace("_", "").replace("-", "").lower()


class Namer:
    """Hands out names that stay distinct however a code generator changes their case."""

    def __init__(self, reserved: Iterable[str] = (), escape: str = "_", separator: str = "_"):
        self._reserved = {word.lower() for word in reserved}
        self._escape = escape
        self._separator = separator
        self._taken: set[str] = set()
        self._counts: dict[str, int] = {}

    def is_free(self, name: str) -> bool:
        return fold(name) not in self._taken

    def block(self, name: str) -> None:
        self._taken.add(fold(name))

    def claim(self, wanted: str) -> str:
        name = wanted + self._escape if wanted.lower() in self._reserved else wanted
        while not self.is_free(name) or name.lower() in self._reserved:
            self._counts[wanted] = self._counts.get(wanted, 1) + 1
            name = f"{wanted}{self._separator}{self._counts[wanted]}"
        self.block(name)
        return name


def field_names(wanted: list[str], namer: Namer) -> list[str]:
    """A name for each. Those that are already legal choose first, so none takes another's key."""
    names = [snake_case(text) for text in wanted]
    for index in sorted(range(len(names)), key=lambda i: names[i] != wanted[i]):
        names[index] = namer.claim(names[index])
    return names
