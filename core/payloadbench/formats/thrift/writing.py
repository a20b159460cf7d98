"""The .thrift text of a lowered Model."""

from collections.abc import Mapping

from payloadbench.formats import annotations
from payloadbench.formats.thrift.wire import wire_of
from payloadbench.model.types import (
    INTEGER_RANGES,
    Enum,
    ListOf,
    MapOf,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
    innermost,
)


def write(model: Model) -> str:
    enums = [each for each in model.definitions.values() if isinstance(each, Enum)]
    blocks = [enum_block(enum) for enum in enums]
    blocks += [_record(model, record) for record in _inner_first(model)]
    return "\n\n".join(blocks) + "\n"


def _inner_first(model: Model) -> list[Record]:
    """Each record after those that it uses, as some of Thrift's generators need."""
    assert isinstance(model.root, Ref)
    waiting = {name: each for name, each in model.definitions.items() if isinstance(each, Record)}
    ordered: list[Record] = []
    stack = [(waiting.pop(model.root.name), 0)]
    while stack:
        record, index = stack.pop()
        if index == len(record.fields):
            ordered.append(record)
            continue
        stack.append((record, index + 1))
        used = innermost(record.fields[index].type)
        if isinstance(used, Ref) and used.name in waiting:
            stack.append((waiting.pop(used.name), 0))
    return ordered


def enum_block(enum: Enum) -> str:
    # Wider members only name the values of an i64 field, and Thrift cannot list them.
    low, high = INTEGER_RANGES["int32"]
    members = [
        f"{member.name} = {member.number}{_list(annotations.of_name(member))},"
        for member in enum.members
        if low <= member.number <= high
    ]
    return _block(f"enum {enum.name}", members, annotations.of_definition(enum))


def _record(model: Model, record: Record) -> str:
    is_union = record.layout in ("union", "choice")
    lines = []
    for field in record.fields:
        presence = "" if is_union else "required " if field.presence == "required" else "optional "
        lines.append(
            f"{field.number}: {presence}{_type(model, field.type)} {field.name}"
            f"{_list(annotations.of_field(field))},"
        )
    head = f"{'union' if is_union else 'struct'} {record.name}"
    return _block(head, lines, annotations.of_definition(record))


def _type(model: Model, type_: Type) -> str:
    match type_:
        case Ref(name):
            return name
        case Scalar("string"):
            return "string"
        case ListOf(item):
            return f"{wire_of(model, type_)}<{_type(model, item)}>"
        case MapOf(key, value):
            return f"map<{_type(model, key)}, {_type(model, value)}>"
    return wire_of(model, type_)


def _block(head: str, lines: list[str], annotated: Mapping[str, str]) -> str:
    body = "".join(f"\n  {line}" for line in lines) + "\n" if lines else ""
    return f"{head} {{{body}}}{_list(annotated)}"


def _list(annotated: Mapping[str, str]) -> str:
    items = [f'{key} = "{_escaped(value)}"' for key, value in annotated.items()]
    return f" ({', '.join(items)})" if items else ""


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')
