"""The uploaded files, and what a `$ref` in one of them means. Nothing is fetched."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import unquote, urljoin

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.openapi.loading import MOST_NESTING, TITLE, load, too_deep
from payloadbench.formats.sources import Sources, missing_file
from payloadbench.model.documents import levels
from payloadbench.model.types import Document
from payloadbench.payloads.text import decode_text, looks_like_text

Node: TypeAlias = dict[str, Any]

SUFFIXES = (".json", ".yaml", ".yml")
MOST_REF_DEPTH = 64

_SIGN = re.compile(
    r"""(?:openapi|swagger)["']?\s*:\s*["']?[23]\.\d|\$schema["']?\s*:\s*["']?\S*json-schema\.org"""
)


def is_spec(name: str, content: bytes) -> bool:
    """Whether a file says that it is OpenAPI or a JSON Schema, and so is hardly a payload."""
    text = decode_text(name, content, "replace") if looks_like_text(content) else ""
    if not any(word in text for word in ("openapi", "swagger", "$schema")):
        return False
    if not text.lstrip().startswith(("{", "[", "//", "/*")):
        return bool(re.search(rf"(?m)^[\"']?(?:{_SIGN.pattern})", text))
    if not _SIGN.search(text):
        return False
    try:
        top = load(name, text)
    except InputError:
        # It is damaged, or is several messages.
        return bool(re.match(rf'\s*\{{\s*"(?:{_SIGN.pattern})', text))
    return is_api(top) or "json-schema.org" in str(part(top).get("$schema"))


def is_api(top: Document) -> bool:
    return any(isinstance(part(top).get(key), str | float) for key in ("openapi", "swagger"))


def part(node: Document, *keys: str) -> Node:
    """The object under these keys, or an empty one."""
    for key in keys:
        node = node.get(key) if type(node) is dict else None
    return node if type(node) is dict else {}


def items(node: Document, key: str) -> list[Document]:
    found = part(node).get(key)
    return found if type(found) is list else []


class Documents:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.tops: dict[str, Document] = {}
        # A file that cannot be read matters only if it is needed.
        self.faults: dict[str, InputError] = {}
        self._sources = Sources(files)
        self._homes: dict[int, str] = {}
        self._ids: dict[str, tuple[str, Node]] = {}
        for name, content in files.items():
            try:
                self._add(name, load(name, decode_text(name, content, "replace")))
            except InputError as error:
                if is_spec(name, content):
                    raise
                self.faults[name] = error

    def _add(self, name: str, top: Document) -> None:
        for depth, level in enumerate(levels([top])):
            if depth > MOST_NESTING:
                raise too_deep(name)
            for node in (each for each in level if type(each) is dict):
                if "$ref" in node:
                    self._homes[id(node)] = name
                if type(node.get("$id")) is str:
                    self._ids[_joined(top, node["$id"]).rstrip("#")] = name, node
                if type(node.get("$anchor")) is str:
                    self._ids[f"{name}#{node['$anchor']}"] = name, node
        self.tops[name] = top

    def home(self, node: Node) -> str:
        return self._homes[id(node)]

    def target(self, node: Node) -> Document:
        """What the node's `$ref` points to."""
        ref, home = node["$ref"], self.home(node)
        address, _, pointer = ref.partition("#")
        name, found = home, self.tops[home]
        if address:
            name, found = self._ids.get(_joined(found, address)) or self._file(address, home)
        if pointer and not pointer.startswith("/"):
            known = self._ids.get(f"{name}#{pointer}") or self._ids.get(_joined(found, ref))
            found, pointer = known[1] if known else None, ""
        for step in unquote(pointer).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            within = {str(n): v for n, v in enumerate(found)} if type(found) is list else found
            found = part(within).get(key)
        if found is None:
            raise InputError(TITLE, f'{home} refers to "{ref}", which {name} lacks.', file=home)
        return found

    def _file(self, address: str, home: str) -> tuple[str, Document]:
        name = self._sources.find(unquote(address), home)
        if name is None:
            raise missing_file(address, home)
        if name in self.faults:
            raise self.faults[name]
        return name, self.tops[name]

    def followed(self, node: Document) -> Node:
        for _ in range(MOST_REF_DEPTH):
            if type(part(node).get("$ref")) is not str:
                return part(node)
            last, node = node, self.target(node)
        raise too_long(last["$ref"], self.home(last))


def too_long(place: str, file: str | None = None) -> LimitError:
    detail = (
        f"At {place}, `$ref`, `allOf`, `oneOf` or arrays go in a circle, or over {MOST_REF_DEPTH} "
        "deep, without an object between them."
    )
    return LimitError("Over a limit", detail, file=file)


def _joined(top: Document, address: str) -> str:
    with suppress(ValueError):
        return urljoin(str(part(top).get("$id", "")), address)
    return address
