"""The .capnp text of a lowered Model."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from payloadbench.formats import hints
from payloadbench.formats.capnproto.layout import stored_kind
from payloadbench.formats.capnproto.mirror import ONEOF, OPTIONAL
from payloadbench.formats.capnproto.tool import file_id
from payloadbench.formats.hints import Hint
from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
    innermost,
)


class Part(NamedTuple):
    """A field, or a union of some."""

    fields: list[Field]
    # OPTIONAL, ONEOF, or the layout of a record that is a union. Empty for a field.
    form: str = ""

    @property
    def has_none(self) -> bool:
        """Whether it starts with a member that means absent."""
        return bool(self.form) and (self.form != "choice" or len(self.fields) < 2)


def arranged(model: Model, record: Record) -> list[Part]:
    """Only a pointer can be null, so an optional number needs a union."""
    if record.layout in ("union", "choice"):
        return [Part(list(record.fields), record.layout)]
    parts: dict[str, Part] = {}
    for field in record.fields:
        is_optional = field.presence == "optional" and stored_kind(model, field.type)
        form = ONEOF if field.oneof else OPTIONAL if is_optional else ""
        parts.setdefault(field.oneof or field.name, Part([], form)).fields.append(field)
    return list(parts.values())


def write(model: Model) -> str:
    assert isinstance(model.root, Ref)
    blocks = [
        enum_block(each) if isinstance(each, Enum) else "\n".join(_struct(model, each))
        for each in model.reachable().values()
    ]
    return "\n\n".join([file_id(model.root.name), *blocks]) + "\n"


def enum_block(enum: Enum) -> str:
    members = (f"{m.name} @{m.number};{comment(hints.member_hint(m))}" for m in enum.members)
    return "\n".join(_block(f"enum {enum.name}", hints.definition_hint(enum), members))


def type_name(type_: Type) -> str:
    match type_:
        case Scalar(kind):
            words = {"string": "Text", "bytes": "Data"}
            return words.get(kind) or kind.capitalize().replace("Uint", "UInt")
        case ListOf(item):
            return f"List({type_name(item)})"
    assert isinstance(type_, Ref)
    return type_.name


def comment(hint: Hint) -> str:
    return hints.as_comment(hint, "#")


def _struct(model: Model, record: Record) -> list[str]:
    hint = Hint(form="union") if record.layout == "union" else hints.definition_hint(record)
    lines = [line for part in arranged(model, record) for line in _part(model, part)]
    return _block(f"struct {record.name}", hint, lines)


def _part(model: Model, part: Part) -> list[str]:
    first = part.fields[0]
    lines = [f"none @{first.number - 1} :Void;"] * part.has_none
    for field in part.fields:
        inner = innermost(field.type)
        hint = hints.scalar_hint(inner, model) if isinstance(inner, Scalar) else Hint()
        hint = replace(hint, name=field.json_name, tag_key=field.tag_key)
        name = "value" if part.form == OPTIONAL else field.name
        lines.append(f"{name} @{field.number} :{type_name(field.type)};{comment(hint)}")
    if part.form in (OPTIONAL, ONEOF):
        return _block(f"{first.oneof or first.name} :union", Hint(form=part.form), lines)
    return _block("union", Hint(), lines) if part.form else lines


def _block(head: str, hint: Hint, lines: Iterable[str]) -> list[str]:
    return [f"{head} {{{comment(hint)}", *(f"  {line}" for line in lines), "}"]
