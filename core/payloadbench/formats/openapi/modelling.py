"""Shapes as the Model's types. Records are filled from a queue, so references may recur."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from payloadbench.errors import InputError
from payloadbench.formats.openapi.documents import MOST_REF_DEPTH, Node, part, too_long
from payloadbench.formats.openapi.shapes import MOST_STEPS, Shape, Shapes
from payloadbench.model.dynamic import DYNAMIC, DYNAMIC_DEFINITIONS
from payloadbench.model.logical import Timestamp
from payloadbench.model.names import Namer, field_names, pascal_case, singular
from payloadbench.model.types import (
    INTEGER_RANGES,
    Definition,
    Document,
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Nullable,
    Record,
    Ref,
    Scalar,
    ScalarKind,
    Type,
)

TIMESTAMP = Ref("google.protobuf.Timestamp")
STRING_FORMATS: dict[str, Type] = {
    "date-time": TIMESTAMP,
    "date": Scalar("int32", logical="date"),
    "uuid": Scalar("bytes", logical="uuid"),
    "byte": Scalar("bytes"),
}
_MOMENT = (Field("seconds", Scalar("int64"), 1), Field("nanos", Scalar("int32"), 2))
_INTEGERS: tuple[ScalarKind, ...] = (
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "uint64",
)
_CONDITIONS = ("if", "not", "dependentSchemas", "dependencies", "$dynamicRef", "$recursiveRef")

_ANY = "No one type is given for {}, so it is held as a dynamic JSON value, which takes more bytes."
_OPEN = "Keys beyond the listed properties of {} have no field. A format drops any that occur."
_TUPLE = "The items of {} have a type for each position, and are held as a list of any of those."
_IGNORED = "Conditions such as `if` and `not` have no equivalent, and are ignored for {}."
_OVERLAP = "`anyOf` lets {} have several shapes at once. The one that fits best is held."


class Modeller:
    def __init__(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.definitions: dict[str, Definition] = {
            **DYNAMIC_DEFINITIONS,
            TIMESTAMP.name: Record(TIMESTAMP.name, _MOMENT, logical=Timestamp()),
        }
        # By definition: what had no equivalent, as a sentence and a place, and what was wrong.
        self.remarks: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.faults: dict[str, InputError] = {}
        # By definition and key, which is None for a whole value.
        self.examples: dict[tuple[str, str | None], list[Document]] = {}
        self._names = Namer(separator="")
        self._reserved: dict[Hashable, str] = {}
        self._known: dict[Hashable, Ref] = {}
        self._pending: list[tuple[str, Callable[[], Definition]]] = []
        self._named: set[str] = set()
        self._owner = ""
        self._open: list[Hashable] = []
        self._made: list[Node] = []

    def model(self, named: dict[str, Document]) -> dict[str, Ref]:
        """A record for each schema, which several of them may share."""
        self._named = set(named)
        shapes = {name: self._shapes_of(name, [node], name) for name, node in named.items()}
        for name in sorted(named, key=lambda name: "$ref" in part(named[name])):
            self._reserved.setdefault(_key(shapes[name]), name)
        roots = {name: self._root(name, found) for name, found in shapes.items()}
        for name, fill in self._pending:
            self._owner = name
            self.definitions[name] = fill()
        return roots

    def _root(self, name: str, shapes: list[Shape]) -> Ref:
        self._owner = name
        type_ = self._guarded(partial(self._type, shapes, name, name))
        root = type_.inner if isinstance(type_, Nullable) else type_
        built_in = root in (DYNAMIC, TIMESTAMP)
        if not isinstance(root, Ref) or built_in or isinstance(self.definitions[root.name], Enum):
            field = Field("value", root, 1, "required" if root == type_ else "optional")
            self.definitions[name] = Record(name, (field,), "wrapper")
            root = Ref(name)
        elif root.name != name:
            self.remarks[root.name] += self.remarks.pop(name, [])
        self.examples.setdefault((root.name, None), self._examples(shapes))
        return root

    def _shapes_of(self, owner: str, nodes: list[Document], place: str) -> list[Shape]:
        try:
            return self.shapes.of(nodes, place)
        except InputError as error:
            self._fault(owner, error)
        return [Shape()]

    def _guarded(self, make: Callable[[], Type]) -> Type:
        try:
            return make()
        except InputError as error:
            self._fault(self._owner, error)
        self._open.clear()
        return DYNAMIC

    def _fault(self, owner: str, error: InputError) -> None:
        """It is raised only if the root needs this type, as large documents have many others."""
        if self.shapes.steps > MOST_STEPS:
            raise error
        self.faults.setdefault(owner, error)

    def _remark(self, text: str, place: str) -> None:
        self.remarks[self._owner].append((text, place))

    def _of(self, nodes: list[Document], name: str, place: str) -> Type:
        return self._type(self.shapes.of(nodes, place), name, place)

    def _type(self, shapes: list[Shape], name: str, place: str) -> Type:
        branches = [] if any(s.kinds is None for s in shapes) else self._branches(shapes)
        is_nullable = any(shape.is_nullable for shape in shapes)
        if is_nullable and all(shape.kinds == [] for shape in shapes):
            return Nullable(Scalar("string"))
        if any(
            type(found) is dict for s in shapes for word in _CONDITIONS for found in s.all(word)
        ):
            self._remark(_IGNORED, place)
        # An array or map that holds itself has no record to recur through.
        if not branches or _key(shapes) in self._open:
            self._remark(_ANY, place)
            return DYNAMIC
        if len(self._open) > MOST_REF_DEPTH:
            raise too_long(place)
        if len(branches) > 1:
            records = [found[0] for kind, found in branches if kind == "record"]
            if sum(bool(s.all("anyOf")) and not s.all("discriminator") for s in records) > 1:
                self._remark(_OVERLAP, place)
            type_: Type = self._later(_key(shapes), name, partial(self._union, branches, place))
        else:
            self._open.append(_key(shapes))
            type_ = self._branch(*branches[0], name, place)
            self._open.pop()
        return Nullable(type_) if is_nullable else type_

    def _branches(self, shapes: list[Shape]) -> list[tuple[str, list[Shape]]]:
        """One for each record. Other shapes of one kind share one, as no value tells them apart."""
        found: dict[tuple[str, Hashable], list[Shape]] = defaultdict(list)
        for shape in shapes:
            for kind in shape.kinds or ():
                is_closed = False in shape.all("additionalProperties")
                is_record = shape.properties or (is_closed and not shape.all("patternProperties"))
                key = ("record", shape.key) if kind == "object" and is_record else (kind, None)
                found[key].append(shape)
        return [(kind, each) for (kind, _), each in found.items()]

    def _branch(self, kind: str, shapes: list[Shape], name: str, place: str) -> Type:
        name = (len(shapes) == 1 and shapes[0].label) or name
        formats = {str(next(iter(shape.all("format")), "")) for shape in shapes}
        format_ = formats.pop() if len(formats) == 1 else ""
        match kind:
            case "record":
                return self._later(_key(shapes[:1]), name, partial(self._record, shapes[0]))
            case "object" | "array":
                inner = self._items if kind == "array" else self._values
                choices = [each for shape in shapes for each in inner(shape, place)]
                self._made.append(node := {"oneOf": choices})
                step = "[]" if kind == "array" else ".*"
                item = self._of([node], f"{singular(name)} Item", place + step)
                return ListOf(item) if kind == "array" else MapOf(Scalar("string"), item)
            case "string":
                return self._string(shapes, format_, name)
            case "integer":
                return _integer(shapes, format_)
            case "number":
                return Scalar("float32" if format_ == "float" else "float64")
        return Scalar("bool")

    def _items(self, shape: Shape, place: str) -> Iterator[Node]:
        given = shape.all("prefixItems") + shape.all("items")
        by_position = [each for found in given if type(found) is list for each in found]
        rest = [found for found in given if type(found) is dict]
        if by_position:
            self._remark(_TUPLE, place)
            yield from map(part, by_position)
        if rest or not by_position:
            yield rest[0] if len(rest) == 1 else {"allOf": rest}

    def _values(self, shape: Shape, _: str) -> Iterator[Node]:
        patterned = [
            each for found in shape.all("patternProperties") for each in part(found).values()
        ]
        rest = [found for found in shape.all("additionalProperties") if type(found) is dict]
        yield from map(part, patterned)
        if rest or not patterned:
            yield rest[0] if len(rest) == 1 else {"allOf": rest}

    def _string(self, shapes: list[Shape], format_: str, name: str) -> Type:
        values = [[v for v in shape.values or () if type(v) is str] for shape in shapes]
        if not all(values):
            is_base64 = all("base64" in shape.all("contentEncoding") for shape in shapes)
            return STRING_FORMATS.get("byte" if is_base64 else format_, Scalar("string"))
        keys = list(dict.fromkeys(value for each in values for value in each))
        # From 1, since Protobuf keeps 0 for a value that was not set.
        members = tuple(Member(key, number) for number, key in enumerate(keys, 1))
        self.shapes.spend(len(members))
        ref = self._later(("enum", _key(shapes)), name, partial(Enum, members=members))
        self.definitions[ref.name] = Enum(ref.name, members)
        return ref

    def _later(self, key: Hashable, name: str, make: Callable[[str], Definition]) -> Ref:
        if key not in self._known:
            name = self._reserved.get(key) or self._claim(pascal_case(name))
            self._known[key] = Ref(name)
            self.definitions[name] = Record(name, ())
            self._pending.append((name, partial(make, name)))
        return self._known[key]

    def _claim(self, wanted: str) -> str:
        while (name := self._names.claim(wanted)) in self._named:
            wanted = f"{self._owner}.{name}"
        return name

    def _union(self, branches: list[tuple[str, list[Shape]]], place: str, name: str) -> Record:
        labels = [
            (kind == "record" and found[0].label) or f"{kind}_value" for kind, found in branches
        ]
        names = field_names(labels, Namer())
        fields = (
            Field(label, self._guarded(partial(self._branch, *each, f"{name} {label}", place)), n)
            for n, (label, each) in enumerate(zip(names, branches, strict=True), 1)
        )
        return Record(name, tuple(fields), "choice")

    def _record(self, shape: Shape, name: str) -> Record:
        extra = shape.all("additionalProperties") + shape.all("patternProperties")
        if any(extra):
            self._remark(_OPEN, name)
        required = {
            str(key) for each in shape.all("required") if type(each) is list for key in each
        }
        fields: list[Field] = []
        labels = field_names(list(shape.properties), Namer())
        for label, (key, nodes) in zip(labels, shape.properties.items(), strict=True):
            place = f"{name}.{key}"
            shapes = self._shapes_of(name, nodes, place)
            type_ = self._guarded(partial(self._type, shapes, f"{name} {key}", place))
            # Such a property is required in one direction only.
            is_one_way = any(True in s.all("readOnly") + s.all("writeOnly") for s in shapes)
            is_required = key in required and not is_one_way and not isinstance(type_, Nullable)
            fields.append(
                Field(
                    label,
                    type_.inner if isinstance(type_, Nullable) else type_,
                    len(fields) + 1,
                    "required" if is_required else "optional",
                    json_name=None if label == key else key,
                )
            )
            self.examples[name, key] = self._examples(shapes)
        self.examples.setdefault((name, None), self._examples([shape]))
        return Record(name, tuple(fields))

    def _examples(self, shapes: list[Shape]) -> list[Document]:
        found = [each for shape in shapes for each in shape.all("example")]
        found += (
            e for s in shapes for each in s.all("examples") if type(each) is list for e in each
        )
        of_items = [part(each).get("example") for shape in shapes for each in shape.all("items")]
        return [each for each in found if each is not None] + [[e] for e in of_items if e]


def _key(shapes: list[Shape]) -> Hashable:
    return frozenset(shape.key for shape in shapes if shape.kinds != [])


def _integer(shapes: list[Shape], format_: str) -> Scalar:
    for kind in _INTEGERS:
        if kind == format_:
            return Scalar(kind)
    bounds = [
        shape.values or shape.all("minimum")[:1] + shape.all("maximum")[:1] for shape in shapes
    ]
    ends = [end for each in bounds for end in each if type(end) in (int, float)]
    low, high = INTEGER_RANGES["int32"]
    is_bounded = all(s.values or len(each) == 2 for s, each in zip(shapes, bounds, strict=True))
    if format_ != "int64" and is_bounded and ends and low <= min(ends) and max(ends) <= high:
        return Scalar("int32")
    is_unsigned = is_bounded and ends and min(ends) >= 0 and max(ends) > 2**63
    return Scalar("uint64" if is_unsigned else "int64")
