"""What a written schema notes about the documents' spelling, where its language has no way to.

With these, a derived schema that is downloaded, edited and uploaded again binds the same documents.
"""

import re
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from payloadbench.model.types import INTEGER_RANGES, Definition, Enum, Member, Model, Record, Scalar

_INTEGER_FORMS = re.compile(
    r"unsigned|date|time-(millis|micros)|(local-)?timestamp-(millis|micros|nanos)"
    r"|hash:fnv1a?_(16|32|64)|enum:\w+"
)
_FORMS = {
    **dict.fromkeys(INTEGER_RANGES, _INTEGER_FORMS),
    "bytes": re.compile(r"hex|latin1|text|uuid|octets|decimal:\d{1,3}"),
    "string": re.compile(r"uuid|number"),
}


class Hint(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    # A field's key or a member's name in the documents.
    key: str | None = None
    # A member's number in the documents.
    number: int | None = None
    tag_key: str | None = None
    # The logical type of a scalar or a record.
    form: str | None = None
    # The names that an integer may go by, and whether they are bit masks.
    names: dict[str, int] | None = None
    flags: bool = False
    # The items of a list that travels as one block of bytes.
    block: Literal["float32", "float64", "int32", "int64", "uint32", "uint64"] | None = None
    # A record's layout, where its shape would not tell.
    layout: Literal["union", "choice", "wrapper", "entry"] | None = None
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
    except msgspec.ValidationError:
        return Hint()


def scalar_hint(scalar: Scalar, model: Model) -> Hint:
    enum = model.definitions.get((scalar.logical or "").removeprefix("enum:"))
    if isinstance(enum, Enum):
        names = {member.key: member.number for member in enum.members}
        return Hint(form=scalar.logical, names=names, flags=enum.flags)
    return Hint(form=scalar.logical)


def hinted_scalar(scalar: Scalar, hint: Hint, definitions: dict[str, Definition]) -> Scalar:
    """The scalar as the hint spells it. Adds to `definitions` the enum that it may name."""
    forms = _FORMS.get(scalar.kind)
    if hint.form is None or forms is None or not forms.fullmatch(hint.form):
        return scalar
    if not hint.form.startswith("enum:"):
        return replace(scalar, logical=hint.form)
    name = hint.form.removeprefix("enum:") + "Names"
    members = tuple(Member(key, number) for key, number in (hint.names or {}).items())
    enum = Enum(name, members, scalar.kind, open=True, flags=hint.flags)
    while definitions.setdefault(enum.name, enum) != enum:
        enum = replace(enum, name=enum.name + "_")
    return replace(scalar, logical=f"enum:{enum.name}")


def fits_layout(record: Record, layout: str) -> bool:
    """Whether the record, perhaps edited since, still has the shape that the layout needs."""
    if layout == "wrapper":
        return len(record.fields) == 1
    if layout == "entry":
        return [field.name for field in record.fields] == ["key", "value"]
    return bool(record.fields) and all(field.oneof for field in record.fields)
