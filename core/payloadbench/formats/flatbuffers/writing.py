"""The .fbs text of a lowered Model."""

import json
from collections.abc import Mapping

from payloadbench.formats import annotations
from payloadbench.formats.flatbuffers.wire import is_union, scalar_kind
from payloadbench.model.types import Enum, Field, ListOf, Model, Record, Ref, Scalar, Type

TYPE_NAMES = {
    "int8": "byte",
    "uint8": "ubyte",
    "int16": "short",
    "uint16": "ushort",
    "int32": "int",
    "uint32": "uint",
    "int64": "long",
    "uint64": "ulong",
    "float32": "float",
    "float64": "double",
    "bytes": "[ubyte]",
}


def write(model: Model) -> str:
    return _Writer(model).text()


def enum_block(enum: Enum) -> tuple[str, list[str]]:
    """Its text, and the attributes that must be declared for it."""
    writer = _Writer(Model(Ref(enum.name), {enum.name: enum}))
    return writer.enum(enum), sorted(writer.attributes)


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.attributes: set[str] = set()

    def text(self) -> str:
        definitions = list(self._model.reachable().values())
        records = [each for each in definitions if isinstance(each, Record)]
        unions = {each.name for each in records if is_union(self._model, Ref(each.name))}
        # flatc must meet enums and unions before their uses. Tables may come in any order.
        blocks = [self.enum(each) for each in definitions if isinstance(each, Enum)]
        blocks += [self._union(each) for each in records if each.name in unions]
        blocks += [self._table(each) for each in records if each.name not in unions]
        if self.attributes:
            declarations = (f'attribute "{name}";' for name in sorted(self.attributes))
            blocks.insert(0, "\n".join(["// These say how JSON spells things.", *declarations]))
        blocks.append(f"root_type {self._type(self._model.root)};")
        return "\n\n".join(blocks) + "\n"

    def enum(self, enum: Enum) -> str:
        head = f"enum {enum.name} : {TYPE_NAMES[enum.base]}"
        members = [
            f"{member.name} = {member.number}{self._list(annotations.of_name(member))},"
            for member in enum.members
        ]
        return _block(head + self._list(annotations.of_definition(enum)), members)

    def _union(self, union: Record) -> str:
        branches = [
            f"{field.name}: {self._type(field.type)}{self._list(annotations.of_field(field))},"
            for field in union.fields
        ]
        return _block(f"union {union.name}{self._list(annotations.of_definition(union))}", branches)

    def _table(self, table: Record) -> str:
        head = f"table {table.name}{self._list(annotations.of_definition(table))}"
        return _block(head, [self._field(field) for field in table.fields])

    def _field(self, field: Field) -> str:
        text = f"{field.name}: {self._type(field.type)}"
        is_scalar = scalar_kind(self._model, field.type) is not None
        if is_scalar and field.presence == "optional":
            text += " = null"
        elif field.default and (enum := self._model.enum(field.type)):
            text += " = " + next(m.name for m in enum.members if m.number == field.default)
        required = field.presence == "required" and not is_scalar
        return f"{text}{self._list(annotations.of_field(field), required=required)};"

    def _type(self, type_: Type) -> str:
        match type_:
            case Scalar(kind):
                return TYPE_NAMES.get(kind, kind)
            case ListOf(item):
                return f"[{self._type(item)}]"
        assert isinstance(type_, Ref)
        return type_.name

    def _list(self, attributes: Mapping[str, str], required: bool = False) -> str:
        self.attributes.update(attributes)
        items = ["required"] if required else []
        items += [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in attributes.items()]
        return f" ({', '.join(items)})" if items else ""


def _block(head: str, lines: list[str]) -> str:
    return (
        "\n".join([f"{head} {{", *(f"  {line}" for line in lines), "}"])
        if lines
        else f"{head} {{}}"
    )
