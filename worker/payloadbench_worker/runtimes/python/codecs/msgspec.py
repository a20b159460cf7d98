"""msgspec decodes into typed Structs, which is what it is chosen for, and encodes plain values."""

import re

from payloadbench.formats.base import Schema
from payloadbench.model.types import (
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)
from payloadbench_worker.runtimes.plan import Member
from payloadbench_worker.runtimes.python.building import UNCHANGED
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import DocumentReader, class_test
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import (
    Identifiers,
    Lines,
    Source,
    block,
    literal,
    module,
)

_HEAD = """\
from __future__ import annotations

import msgspec
"""
_TAIL = """\
encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder({root}).decode
"""
_ANNOTATIONS = {
    "null": "None",
    "bool": "bool",
    "float32": "float",
    "float64": "float",
    "string": "str",
    "bytes": "str",
}
_BUILTINS = (*_ANNOTATIONS.values(), "int", "list", "dict", "type", "isinstance", "msgspec")
# msgspec cannot give a Struct's field such a key.
_UNNAMEABLE = re.compile(r'[\x00-\x1f"\\\ud800-\udfff]')
# Python's parser stops at 200 nested brackets, and `typing` well before.
_DEEPEST_ANNOTATION = 30


class _Structs:
    """Writes the Structs. A payload that they cannot describe is decoded to dicts instead."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._classes = Identifiers(_BUILTINS)

    def can_type(self) -> bool:
        fields = [field for record in self._model.records() for field in record.fields]
        return not any(_UNNAMEABLE.search(field.key) for field in fields) and all(
            self._depth(type_) <= _DEEPEST_ANNOTATION
            for type_ in (self._model.root, *(field.type for field in fields))
        )

    def text(self) -> str:
        tables = [record for record in self._model.records() if record.layout != "choice"]
        return "\n\n\n".join("\n".join(self._class(record)) for record in tables)

    def annotation(self, type_: Type) -> str:
        match type_:
            case Scalar(kind):
                return _ANNOTATIONS.get(kind, "int")
            case ListOf(item):
                return f"list[{self.annotation(item)}]"
            case MapOf(_, item):
                return f"dict[str, {self.annotation(item)}]"
            case Nullable(inner):
                return f"{self.annotation(inner)} | None"
        record = self._model.record(type_)
        if record and record.layout == "choice":
            return " | ".join(self.annotation(field.type) for field in record.fields)
        return self._classes.of_type(type_.name)

    def _depth(self, type_: Type, depth: int = 0) -> int:
        if depth <= _DEEPEST_ANNOTATION:
            match type_:
                case ListOf(inner) | MapOf(_, inner) | Nullable(inner):
                    return self._depth(inner, depth + 1)
                case Ref() if (record := self._model.record(type_)) and record.layout == "choice":
                    return max(self._depth(field.type, depth + 1) for field in record.fields)
        return depth

    def _class(self, record: Record) -> Lines:
        lines = []
        for field, name in _attributes(record):
            options = [] if name == field.key else [f"name={literal(field.key)}"]
            line = f"{name}: {self.annotation(field.type)}"
            if field.presence != "required":
                line += " | None"
                options.append("default=None")
            lines.append(f"{line} = msgspec.field({', '.join(options)})" if options else line)
        name = self._classes.of_type(record.name)
        return block(f"class {name}(msgspec.Struct, kw_only=True)", lines)


def _attributes(record: Record) -> list[tuple[Field, str]]:
    names = Identifiers(_BUILTINS)
    return [(field, names.of(field.name, field.name)) for field in record.fields]


class _StructReader(DocumentReader):
    def record(self, record: Record, read: list[Member]) -> Lines:
        self._names = {field.name: name for field, name in _attributes(record)}
        return super().record(record, read)

    def field(self, member: Member) -> Lines:
        return self.read(member.guarded, f"value.{self._names[member.field.name]}")

    def test(self, type_: Type) -> str:
        return "isinstance(value, msgspec.Struct)" if isinstance(type_, Ref) else class_test(type_)


def _write(schema: Schema) -> Source:
    structs = _Structs(schema.model)
    if not structs.can_type():
        return Source(module(_HEAD, _TAIL.format(root=""), UNCHANGED))
    tail = _TAIL.format(root=structs.annotation(schema.model.root))
    return Source(module(_HEAD, structs.text(), tail, UNCHANGED))


def _reader(schema: Schema, verb: str) -> Reader:
    return (_StructReader if _Structs(schema.model).can_type() else DocumentReader)(schema, verb)


MSGSPEC = FormatCodec("msgspec", "json", "msgspec", ("msgspec",), _write, _reader)
