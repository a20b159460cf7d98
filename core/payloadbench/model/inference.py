"""Infers the Model that a careful engineer would write for some documents.

It works on columns: all the values that occur at one place, across every message.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from payloadbench.model.arrays import LONG_ARRAY, is_number
from payloadbench.model.documents import columns_of
from payloadbench.model.floats import are_float32
from payloadbench.model.map_keys import Decisions, keys_are_data, looks_like_map
from payloadbench.model.names import Namer, field_names, pascal_case, singular
from payloadbench.model.numbers import NUMBERS, Number, are_narrow
from payloadbench.model.paths import key_step, path_of
from payloadbench.model.types import (
    INTEGER_RANGES,
    Definition,
    Document,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    ScalarKind,
    Type,
)
from payloadbench.model.variants import Objects, variants

_EXACT_IN_A_DOUBLE = 2**53
_INTEGER_KINDS: tuple[ScalarKind, ...] = ("int32", "int64", "uint64")
_PLAIN: tuple[tuple[type, ScalarKind], ...] = ((bool, "bool"), (str, "string"), (bytes, "bytes"))


@dataclass(frozen=True)
class _Place:
    name: str
    steps: str = ""
    # For a field, whose key is the name: the objects that may have it.
    holders: Objects | None = None

    def within(self, step: str) -> "_Place":
        return _Place(_item_name(self.name), self.steps + step)


def infer(
    documents: Sequence[Document], name: str = "Payload", decisions: Decisions | None = None
) -> Model:
    """A Model to write schemas from."""
    return _Inference(for_schema=True, decisions=decisions).model(documents, name)


def describe(documents: Sequence[Document], blobs: bool = False) -> Model:
    """A Model of the documents as a format without a schema holds them.

    With `blobs`, long arrays of numbers are marked to travel as bytes.
    """
    return _Inference(for_schema=False, blobs=blobs).model(documents, "Payload")


class _Inference:
    def __init__(
        self, for_schema: bool, blobs: bool = False, decisions: Decisions | None = None
    ) -> None:
        self.decisions = decisions or Decisions()
        self.for_schema = for_schema
        self.blobs = blobs
        self.names = Namer(separator="")
        self.definitions: dict[str, Definition] = {}
        self.known: dict[tuple[object, ...], Ref] = {}

    def model(self, documents: Sequence[Document], name: str) -> Model:
        return Model(self.item(list(documents), _Place(name)), self.definitions)

    def item(
        self, column: list[Document], at: _Place, parent: Ref | None = None, long: bool = False
    ) -> Type:
        present = [value for value in column if value is not None]
        if len(present) == len(column):
            return self.type(present, at, parent, long)
        return Nullable(self.type(present, at, parent, long=False))

    def type(self, column: list[Document], at: _Place, parent: Ref | None, long: bool) -> Type:
        """`parent` is the record that objects here repeat, and `long` marks a long array."""
        kinds = set(map(type, column))

        def only(kind: type) -> list[Document]:
            if kind not in kinds:
                return []
            return column if len(kinds) == 1 else [v for v in column if type(v) is kind]

        branches = self.numbers(only(int), only(float) + only(Number), long and kinds <= {*NUMBERS})
        branches |= {f"{kind}_value": Scalar(kind) for cls, kind in _PLAIN if cls in kinds}
        if list in kinds:
            lists = only(list)
            items = list(chain.from_iterable(lists))
            long = max(map(len, lists)) >= LONG_ARRAY
            item = self.item(items, at.within("[]"), parent, long)
            # Among other kinds of value, base64 could not be told from a string.
            blob = self.blobs and long and is_number(item) and len(kinds) == 1
            branches["list_value"] = ListOf(item, blob=blob)
        if dict in kinds:
            branches["object_value"] = parent or self.object(only(dict), at)
        if len(branches) < 2:
            # Nothing is known of a place that is always null or empty.
            return next(iter(branches.values()), Scalar("string"))
        fields = (Field(label, type_, n) for n, (label, type_) in enumerate(branches.items(), 1))
        return self.define(f"{pascal_case(at.name)}Value", tuple(fields), "choice")

    def numbers(self, integers: list[int], floats: list[float], long: bool) -> dict[str, Type]:
        branches: dict[str, Type] = {}
        sizes = {number.size for number in floats if type(number) is Number}
        if 0 in sizes and self.for_schema:
            return {"double_value": Scalar("string", logical="number")}
        if integers:
            least, most = min(integers), max(integers)
            if not floats or max(most, -least) > _EXACT_IN_A_DOUBLE:
                integer = self.integer(least, most)
                branches["double_value" if integer.kind == "float64" else "int_value"] = integer
        if floats:
            may_narrow = long and not branches and (self.for_schema or self.blobs)
            single = may_narrow and are_float32(floats + integers)
            if sizes and self.for_schema and not branches:
                single = are_narrow(floats + integers)
            branches["double_value"] = Scalar("float32" if single else "float64")
        return branches

    def integer(self, least: int, most: int) -> Scalar:
        for kind in _INTEGER_KINDS:
            low, high = INTEGER_RANGES[kind]
            if low <= least and most <= high:
                return Scalar(kind, "zigzag" if least < 0 else "plain")
        return Scalar("string", logical="number") if self.for_schema else Scalar("float64")

    def object(self, objects: Objects, at: _Place) -> Type:
        path = path_of(at.steps)
        if not self.for_schema:
            is_map = keys_are_data(objects, at.name)
        elif self.decisions.given(objects, path) is None and (union := self.union(objects, at)):
            return union
        else:
            is_map = self.decisions.decide(objects, at.name, path)
        if not is_map:
            return self.record(objects, at.name, at.steps)
        values = [value for found in objects for value in found.values()]
        return MapOf(Scalar("string"), self.item(values, at.within(".*")))

    def union(self, objects: Objects, at: _Place) -> Ref | None:
        holders = (found for found in at.holders or () if type(found.get(at.name)) is dict)
        groups = variants(objects, holders)
        if not groups or looks_like_map(objects, at.name) or _recurring(columns_of(objects)):
            return None
        # A tag's values are data, which a schema must not show. So a key names each shape.
        keys = [list(columns_of(group)) for group in groups]
        uses = Counter(chain.from_iterable(keys))
        names = [f"{min(each, key=uses.__getitem__, default='empty')} shape" for each in keys]
        fields = (
            Field(label, self.record(group, label, at.steps, may_recur=False), number)
            for number, (label, group) in enumerate(
                zip(field_names(names, Namer()), groups, strict=True), 1
            )
        )
        return self.define(pascal_case(at.name), tuple(fields), "choice")

    def record(self, objects: Objects, name: str, steps: str, may_recur: bool = True) -> Ref:
        columns = columns_of(objects)
        recurring = _recurring(columns) if may_recur else set()
        itself = None
        if recurring and (family := _descendants(objects, recurring)):
            objects, columns = family, columns_of(family)
            itself = Ref(self.names.claim(pascal_case(name)))
        fields: list[Field] = []
        for label, (key, column) in zip(
            field_names(list(columns), Namer()), columns.items(), strict=True
        ):
            present = [value for value in column if value is not None]
            at = _Place(key, steps + key_step(key), objects)
            fields.append(
                Field(
                    label,
                    self.type(present, at, itself if key in recurring else None, long=False),
                    len(fields) + 1,
                    "required" if len(present) == len(objects) else "optional",
                    json_name=None if label == key else key,
                )
            )
        if itself is None:
            return self.define(pascal_case(name), tuple(fields), "table")
        self.definitions[itself.name] = Record(itself.name, tuple(fields))
        return itself

    def define(
        self, name: str, fields: tuple[Field, ...], layout: Literal["table", "choice"]
    ) -> Ref:
        """Places that have the same shape share one record."""
        if (fields, layout) not in self.known:
            name = self.names.claim(name)
            self.definitions[name] = Record(name, fields, layout)
            self.known[fields, layout] = Ref(name)
        return self.known[fields, layout]


def _item_name(name: str) -> str:
    one = singular(name)
    return one if one != name or name.endswith("Item") else f"{name} Item"


def _objects_in(column: Iterable[Document]) -> Objects | None:
    """The objects in a column of objects or lists of them; None if it holds anything else."""
    objects = []
    for value in column:
        for item in value if type(value) is list else (value,):
            if type(item) is dict:
                objects.append(item)
            elif item is not None:
                return None
    return objects


def _recurring(columns: dict[str, list[Document]]) -> set[str]:
    return {key for key, column in columns.items() if _recurs(key, column, columns)}


def _recurs(key: str, column: list[Document], siblings: dict[str, list[Document]]) -> bool:
    """Whether the objects under `key` are more of their parent's kind, as replies in a thread."""
    keys = set(chain.from_iterable(_objects_in(column) or ()))
    return key in keys and len(keys & siblings.keys()) * 3 >= len(keys | siblings.keys()) * 2


def _descendants(objects: Objects, keys: set[str]) -> Objects | None:
    family = list(objects)
    for found in family:
        children = _objects_in(value for key, value in found.items() if key in keys)
        if children is None:
            return None
        family += children
    return None if keys_are_data(family, "") else family
