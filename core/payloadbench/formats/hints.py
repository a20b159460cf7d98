"""`annotations`, for the languages where they are JSON: attributes in Avro, and else comments.

With these, a derived schema that is downloaded, edited and uploaded again binds the same documents.
"""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from payloadbench.formats import annotations
from payloadbench.formats.annotations import FORM
from payloadbench.model.logical import Named
from payloadbench.model.names import pascal_case
from payloadbench.model.types import (
    INTEGER_RANGES,
    Definition,
    Enum,
    Field,
    Member,
    Model,
    Record,
    Ref,
    Scalar,
    Type,
)

PREFIX = "json_"
_LABEL = re.compile(rf",? *({PREFIX}\w+): *")
# The namespace of enums that only hints define.
_NAMES = "payloadbench.names"


class Hint(msgspec.Struct, frozen=True, omit_defaults=True, rename=lambda name: PREFIX + name):
    # A field's key or a member's name in the documents.
    name: str | None = None
    # A member's number in the documents.
    number: int | None = None
    tag_key: str | None = None
    # The logical type of a scalar, or the special form of a record or an enum.
    form: str | None = None
    # The names that an integer may go by.
    names: dict[str, int] | None = None
    # The keys of an Avro union's branches, null apart.
    branches: list[str] | None = None
    # The hints of an Avro enum's symbols.
    symbols: "dict[str, Hint] | None" = None

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return fields


def parse_hint(found: object) -> Hint:
    """A hint from parsed JSON. Anything else is somebody's own note, and says nothing."""
    try:
        return msgspec.convert(found, Hint)
    except (msgspec.ValidationError, UnicodeError):
        return Hint()


def as_comment(hint: Hint, marker: str) -> str:
    """For the end of a line, as in `// json_name: "dark-red"`."""
    text = ", ".join(
        f"{label}: {json.dumps(value, ensure_ascii=False)}"
        for label, value in hint.to_json().items()
    )
    return text and f"  {marker} {text.encode(errors='backslashreplace').decode()}"


def from_comment(comment: str) -> Hint:
    found = {}
    position = 0
    with suppress(ValueError, RecursionError):
        while label := _LABEL.match(comment, position):
            found[label[1]], position = json.JSONDecoder().raw_decode(comment, label.end())
    return parse_hint(found) if found else Hint()


def scalar_hint(scalar: Scalar, model: Model) -> Hint:
    if isinstance(scalar.logical, Named) and (enum := model.enum(Ref(scalar.logical.enum))):
        names = {member.key: member.number for member in enum.members}
        return Hint(form=f"{'flags' if enum.flags else 'enum'}:{enum.name}", names=names)
    return Hint(form=str(scalar.logical) if scalar.logical else None)


def hinted_scalar(scalar: Scalar, hint: Hint, definitions: dict[str, Definition]) -> Type:
    """The scalar as the hint spells it. Adds to `definitions` the enum that it may need."""
    if hint.names and scalar.kind in INTEGER_RANGES:
        members = tuple(Member(name, number) for name, number in hint.names.items())
        form, _, label = (hint.form or "").partition(":")
        enum = Enum(f"{_NAMES}.{pascal_case(label)}", members, scalar.kind, True, form == "flags")
        while definitions.setdefault(enum.name, enum) != enum:
            enum = replace(enum, name=f"{enum.name}_")
        return replace(scalar, logical=Named(enum.name))
    return annotations.read_field(Field("", scalar, 0), {FORM: hint.form or ""}).type


def definition_hint(definition: Definition) -> Hint:
    return Hint(form=annotations.of_definition(definition).get(FORM))


def hinted_record(record: Record, hint: Hint) -> Record:
    return annotations.read_record(record, {FORM: hint.form or ""})


def member_hint(member: Member) -> Hint:
    return Hint(name=member.json_name, number=member.json_number)


def hinted_enum(enum: Enum, hint: Hint, of_members: list[Hint]) -> Enum:
    members = tuple(
        replace(member, json_name=own.name, json_number=own.number)
        for member, own in zip(enum.members, of_members, strict=True)
    )
    enum = replace(enum, members=members)
    return annotations.read_enum(enum, {FORM: hint.form}) if hint.form else enum
