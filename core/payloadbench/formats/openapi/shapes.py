"""Multiplies out `$ref`, `allOf`, `oneOf` and `anyOf`, into the shapes that a value may have."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from payloadbench.errors import LimitError
from payloadbench.formats.openapi.documents import (
    MOST_REF_DEPTH,
    Documents,
    Node,
    items,
    part,
    too_long,
)
from payloadbench.model.types import Document

MOST_STEPS = 2_000_000
_MOST_SHAPES = 1_000

_KINDS = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
_TYPES = (*_KINDS.values(), "object", "null")
_IMPLIED = {
    **dict.fromkeys(("properties", "additionalProperties", "patternProperties"), "object"),
    **dict.fromkeys(("items", "prefixItems"), "array"),
}
# Our own keyword: the discriminator's values for one shape.
TAGS = "x-payloadbench-tags"
_TELLING = {*_IMPLIED, TAGS, "type", "enum", "const", "format", "required", "minimum", "maximum"}
_COMBINING = {"$ref", "allOf", "oneOf", "anyOf"}


@dataclass(frozen=True)
class Shape:
    """Schemas that all hold for one value, with their combining keywords dealt with."""

    nodes: tuple[Node, ...] = ()
    # The reference that led here, if one did.
    label: str = ""

    @cached_property
    def key(self) -> frozenset[int]:
        return frozenset(id(node) for node in self.nodes if not _TELLING.isdisjoint(node))

    def all(self, keyword: str) -> list[Document]:
        return [node[keyword] for node in self.nodes if keyword in node]

    @cached_property
    def values(self) -> list[Document] | None:
        """Those that `enum` and `const` allow."""
        lists = [each for each in self.all("enum") if type(each) is list and each]
        lists += ([each] for each in self.all("const"))
        lists = lists or [each for each in self.all(TAGS)[-1:] if type(each) is list]
        return [v for v in lists[0] if all(v in each for each in lists[1:])] if lists else None

    @cached_property
    def kinds(self) -> list[str] | None:
        """JSON Schema's types, apart from null. None if the value may be anything."""
        said = [each if type(each) is list else [each] for each in self.all("type")]
        said = [each for each in said if any(kind in _TYPES for kind in each)]
        if not said and self.values:
            said = [[_KINDS.get(type(v), "object") for v in self.values if v is not None]]
        said = said or [[kind] for word, kind in _IMPLIED.items() if self.all(word)][:1]
        if not said:
            return None
        said = [each + ["integer"] * ("number" in each) for each in said]
        kinds = [kind for kind in _TYPES[:-1] if all(kind in each for each in said)]
        return [kind for kind in kinds if kind != "integer" or "number" not in kinds]

    @property
    def is_nullable(self) -> bool:
        types = (each if type(each) is list else [each] for each in self.all("type"))
        return (
            True in self.all("nullable") + self.all("x-nullable")
            or any("null" in each or None in each for each in types)
            or None in (self.values or ())
        )

    @cached_property
    def properties(self) -> dict[str, list[Document]]:
        found = defaultdict(list)
        for node in self.nodes:
            for key, schema in part(node, "properties").items():
                found[key].append(schema)
        return {key: schemas for key, schemas in found.items() if False not in schemas}


class Shapes:
    def __init__(self, documents: Documents) -> None:
        self.documents = documents
        self.steps = 0
        # Made-up schemas, which must outlive the keys that hold their identities.
        self._choices: dict[int, list[tuple[Node, Node]]] = {}
        # For a schema: the named ones that extend it.
        self.heirs: dict[int, list[tuple[str, Node]]] = defaultdict(list)

    def of(self, nodes: list[Document], place: str) -> list[Shape]:
        """The shapes of a value for which all of `nodes` hold."""
        return self._product([Shape()], (self._of(node, (), place) for node in nodes), place)

    def _product(self, shapes: list[Shape], parts: Iterator[list[Shape]], at: str) -> list[Shape]:
        for others in parts:
            if len(shapes) * len(others) > _MOST_SHAPES:
                detail = f"At {at}, `oneOf` and `anyOf` give over {_MOST_SHAPES:,} shapes."
                raise LimitError("Over a limit", detail)
            shapes = [
                Shape(a.nodes + b.nodes, b.label if len(others) > 1 else a.label or b.label)
                for a in shapes
                for b in others
            ]
            self.spend(sum(len(shape.nodes) for shape in shapes))
        return shapes

    def spend(self, steps: int) -> None:
        self.steps += steps + 1
        if self.steps > MOST_STEPS:
            detail = (
                f"With `$ref` and `allOf` written out, the schemas have over {MOST_STEPS:,} parts."
            )
            raise LimitError("Over a limit", detail)

    def _of(
        self, node: Document, above: tuple[int, ...], at: str, base: bool = False
    ) -> list[Shape]:
        """`base` is set under `allOf`, where a schema stands for itself and not for its heirs."""
        if type(node) is not dict or id(node) in above:
            return [Shape()]
        if len(above) > MOST_REF_DEPTH:
            raise too_long(at)
        if _COMBINING.isdisjoint(node) and "discriminator" not in node:
            return [Shape((node,))]
        return self._product([Shape((node,))], self._parts(node, (*above, id(node)), at, base), at)

    def _parts(
        self, node: Node, above: tuple[int, ...], at: str, base: bool
    ) -> Iterator[list[Shape]]:
        if type(node.get("$ref")) is str:
            # This refuses references that lead only to each other.
            self.documents.followed(node)
            shapes = self._of(self.documents.target(node), above, at, base)
            label = label_of(node["$ref"])
            yield shapes if len(shapes) > 1 else [Shape(shapes[0].nodes, label)]
        for each in items(node, "allOf"):
            yield self._of(each, above, at, base=len(node["allOf"]) > 1 or "properties" in node)
        choices = (
            self._choices_of(node)
            if not base or items(node, "oneOf") + items(node, "anyOf")
            else []
        )
        # A parent that lists its heirs has nothing to choose when it is reached from one of them.
        if not choices or any(
            id(self.documents.followed(each)) in above[:-1] for each, _ in choices
        ):
            return
        shapes = [
            Shape(shape.nodes + (tag,) * bool(tag), shape.label)
            for each, tag in choices
            for shape in self._of(each, above, at)
        ]
        # Choices that only say which keys are required are rules, not shapes.
        if any(shape.kinds is not None for shape in shapes):
            yield shapes

    def _choices_of(self, node: Node) -> list[tuple[Node, Node]]:
        """Each with a schema for the values of the discriminator that pick it, or an empty one."""
        if id(node) not in self._choices:
            listed = [part(each) for each in items(node, "oneOf") or items(node, "anyOf")]
            named = [(label_of(str(each.get("$ref", ""))), each) for each in listed]
            if not named and "discriminator" in node:
                named = self.heirs[id(node)]
            self._choices[id(node)] = [(each, self._tag(node, n, each)) for n, each in named]
        return self._choices[id(node)]

    def _tag(self, node: Node, label: str, choice: Node) -> Node:
        key = part(node, "discriminator").get("propertyName", node.get("discriminator"))
        if type(key) is not str or not label:
            return {}
        mapping = part(node, "discriminator", "mapping")
        values = [value for value, ref in mapping.items() if label in (ref, label_of(str(ref)))]
        # The schema's own `enum` or `const` is surer than its name.
        own = part(self.documents.followed(choice), "properties", key)
        if not values and own.keys() & {"enum", "const", "$ref"}:
            return {}
        return {"properties": {key: {TAGS: values or [label]}}}


def label_of(ref: str) -> str:
    address, _, pointer = ref.partition("#")
    return pointer.rpartition("/")[2] or address.rpartition("/")[2].partition(".")[0]
