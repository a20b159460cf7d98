"""An XSD as a Schema. Its layouts are told as JSON Schema, which is modelled like any other."""

import json
from collections.abc import Mapping
from typing import Any

from msgspec import structs

from payloadbench.errors import InputError
from payloadbench.formats import openapi
from payloadbench.formats.base import Language
from payloadbench.formats.openapi.reading import Spec
from payloadbench.formats.xml.layout import (
    Child,
    Declared,
    Layout,
    local,
    settle_keys,
    settle_values,
)
from payloadbench.formats.xml.texts import Texts
from payloadbench.formats.xml.xsd import declarations
from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import Document, Model, Ref


class XsdSpec(Spec, frozen=True):
    declared: Declared = Declared()
    # The element that each root stands for.
    tags: dict[str, str] = {}


def read(files: Mapping[str, bytes]) -> XsdSpec:
    declared, name = declarations(files), next(iter(files))
    top = Layout("", children=dict(declared.elements))
    settle_keys(top)
    settle_values(top)
    roots = {tag: child.layout for tag, child in top.children.items() if not child.layout.is_leaf}
    roots = roots or {tag: Layout(local(tag), children={tag: c}) for tag, c in top.children.items()}
    if not roots:
        raise InputError("Invalid XSD", f"{name} declares no global element.", file=name)
    return spec_of(roots, declared)


def spec_of(roots: Mapping[str, Layout], declared: Declared) -> XsdSpec:
    teller = _Teller()
    names = {tag: teller.name(layout) for tag, layout in roots.items()}
    definitions = {name: teller.record(layout) for layout, name in teller.pending}
    spec = openapi.LANGUAGE.read({"schema.json": json.dumps({"$defs": definitions}).encode()})
    own: dict[str, Any] = {
        "model": Model(Ref(next(iter(names.values()))), spec.model.definitions),
        "roots": tuple(dict.fromkeys(names.values())),
        "aliases": {local(tag): name for tag, name in names.items()},
    }
    tags = {name: tag for tag, name in reversed(names.items())}
    return XsdSpec(**structs.asdict(spec) | own, declared=declared, tags=tags)


class _Teller:
    def __init__(self) -> None:
        self.pending: list[tuple[Layout, str]] = []
        self._names: dict[Layout, str] = {}
        self._namer = Namer(separator="")

    def name(self, layout: Layout) -> str:
        if layout not in self._names:
            self._names[layout] = self._namer.claim(pascal_case(layout.name, "Payload"))
            self.pending.append((layout, self._names[layout]))
        return self._names[layout]

    def record(self, layout: Layout) -> Document:
        members = {each.key: _scalar(each.texts) for each in layout.attributes.values()}
        required = [each.key for each in layout.attributes.values() if each.required]
        children = layout.children.values()
        if layout.is_ordered:
            item = _object({child.key: self._element(child) for child in children}, [])
            item = {"oneOf": [{"type": "string"}, item]} if layout.is_mixed else item
            members[layout.content_key] = {"type": "array", "items": item}
            return _object(members, required)
        if layout.has_text:
            members[layout.text_key] = _scalar(layout.texts)
        for child in children:
            one = self._element(child)
            members[child.key] = {"type": "array", "items": one} if child.repeats else one
        return _object(members, required + [child.key for child in children if child.required])

    def _element(self, child: Child) -> Document:
        layout = child.layout
        if child.unwrapped and layout.only_child:
            found = {"type": "array", "items": self._element(layout.only_child)}
        elif layout.is_leaf:
            found = _scalar(layout.texts)
        else:
            found = {"$ref": f"#/$defs/{self.name(layout)}"}
        return {"oneOf": [found, {"type": "null"}]} if layout.has_nil else found


def _object(members: dict[str, Document], required: list[str]) -> Document:
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"properties": members, "required": required}


def _scalar(texts: Texts) -> Document:
    found = texts.declared if texts.declared.get("type") == texts.kind else {"type": texts.kind}
    return found | {"nullable": True} if None in texts.values.values() else found


LANGUAGE = Language(
    "xsd", "XML", (".xsd", ".wsdl"), read, openapi.LANGUAGE.derive, openapi.LANGUAGE.read_payload
)
