"""The paths of a partial read, which are written as in the field breakdown."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from payloadbench.errors import InputError
from payloadbench.model.documents import columns_of, levels
from payloadbench.model.names import fold
from payloadbench.model.paths import ROOT, key_step, listed, path_of
from payloadbench.model.types import Document

# A document's keys, and None for `*`. Lists need no step, since every item is read.
ReadPath: TypeAlias = tuple[str | None, ...]

_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_STEP = re.compile(rf"\[\*?\]|\.(\*)|\.([\w$@-]+)|\[({_QUOTED})\]")
_PATH = re.compile(rf"(?:{_QUOTED}|[^,\n])+")


def split_paths(text: str) -> list[str]:
    """At commas and line ends, though not within a quoted key."""
    return list(dict.fromkeys(filter(None, map(str.strip, _PATH.findall(text)))))


def parse_path(text: str) -> ReadPath:
    steps = "" if text == ROOT else text if text.startswith(("[", ".")) else f".{text}"
    if _STEP.sub("", steps):
        raise InputError(
            "That is not a field path",
            f"`{text}` is not written as in the field breakdown, such as `orders[].id`, "
            '`stock.*` or `meta["a key"]`. A partial read takes every item of a list.',
        )
    return tuple(
        None if star else key or json.loads(quoted)
        for star, key, quoted in _STEP.findall(steps)
        if star or key or quoted
    )


def show_path(path: ReadPath) -> str:
    return path_of("".join(".*" if key is None else key_step(key) for key in path))


def find_path(text: str, documents: list[Document]) -> ReadPath:
    """With the keys as the documents spell them."""
    found: ReadPath = ()
    for key in parse_path(text):
        columns = _columns(documents)
        alike = [each for each in columns if key is not None and fold(each) == fold(key)]
        key = alike[0] if len(alike) == 1 else key
        if not (key in columns or (key is None and columns)):
            holds = f"has {listed(list(columns))}" if columns else "has no fields"
            raise InputError(
                "No such field to read",
                f"No payload has `{text}`: `{show_path(found)}` {holds}.",
            )
        found += (key,)
        documents = [v for each, column in columns.items() if key in (None, each) for v in column]
    return found


def share_read(documents: list[Document], paths: Sequence[ReadPath]) -> float:
    """The fraction of the documents' values that lie at or under the paths."""
    return sum(map(_count, _under(documents, paths))) / max(_count(documents), 1)


def _under(values: list[Document], paths: Sequence[ReadPath]) -> Iterator[list[Document]]:
    if () in paths:
        yield values
        return
    for key, column in _columns(values).items():
        if inner := [path[1:] for path in paths if path[0] in (None, key)]:
            yield from _under(column, inner)


def _columns(values: list[Document]) -> dict[str, list[Document]]:
    objects: list[dict[str, Document]] = []
    while values:
        objects += (value for value in values if type(value) is dict)
        values = [item for value in values if type(value) is list for item in value]
    return columns_of(objects)


def _count(values: list[Document]) -> int:
    every = (value for level in levels(values) for value in level)
    return sum(value is not None and type(value) not in (dict, list) for value in every)
