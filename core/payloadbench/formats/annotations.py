"""How a derived schema's text says what its documents look like.

FlatBuffers has attributes and Thrift has annotations, and both compilers pass on ones that they do
not know. With these in the text, a derived schema that is uploaded again binds as it did before.
"""

import json
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from payloadbench.model.exact import carries
from payloadbench.model.logical import KINDS, Exact, Named, from_form
from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Member,
    Record,
    Ref,
    Scalar,
    Type,
    innermost,
)

# The document's key or spelling, where that is not the name.
NAME = "json_name"
# The same with JSON's escapes, for characters that a schema's text cannot hold.
ESCAPED_NAME = "json_name_escaped"
# The logical type of a field's values or its map's keys, or a record's or enum's special form.
FORM = "json_form"
KEY_FORM = "json_key_form"
# The sibling key that names a union's branch.
TAG_KEY = "json_tag_key"

_LAYOUTS = ("wrapper", "choice", "entry")


def of_field(field: Field) -> dict[str, str]:
    key_forms = ",".join(_key_forms(field.type)).rstrip(",")
    forms = {FORM: _form(innermost(field.type)), KEY_FORM: key_forms, TAG_KEY: field.tag_key}
    return of_name(field) | {key: form for key, form in forms.items() if form}


def of_name(named: Field | Member) -> dict[str, str]:
    if named.key == named.name:
        return {}
    if named.key.isprintable():
        return {NAME: named.key}
    return {ESCAPED_NAME: json.dumps(named.key)[1:-1]}


def of_definition(found: Record | Enum) -> dict[str, str]:
    if isinstance(found, Enum):
        return {FORM: "null"} if found.null else {FORM: "flags"} if found.flags else {}
    form = _form(found) or (found.layout if found.layout in _LAYOUTS else None)
    return {FORM: form} if form else {}


def read_field(field: Field, found: Mapping[str, str], enums: Container[str] = ()) -> Field:
    """`enums` are those whose members may name the values of a plain integer."""
    key_forms = found.get(KEY_FORM, "").split(",")
    type_ = _with_forms(field.type, found.get(FORM, ""), key_forms, enums)
    tag_key = found.get(TAG_KEY, field.tag_key)
    return replace(field, json_name=_read_name(found), type=type_, tag_key=tag_key)


def read_member(member: Member, found: Mapping[str, str]) -> Member:
    return replace(member, json_name=_read_name(found))


def read_record(record: Record, found: Mapping[str, str]) -> Record:
    form: Any = found.get(FORM)
    if form not in _record_forms(record):
        return record
    if form == "entry" and (key := record.fields[0]).presence == "optional":
        # Cap'n Proto cannot say so, and any list of objects would pass for a list of entries.
        record = replace(record, fields=(replace(key, presence="required"), record.fields[1]))
    change = {"layout": form} if form in _LAYOUTS else {"logical": from_form(form)}
    return replace(record, **change)


def _record_forms(record: Record) -> tuple[str, ...]:
    match record.layout, [(field.name, field.type) for field in record.fields]:
        case "union", [_, *_]:
            return ("choice",)
        case "table", [("seconds", Scalar("int64")), ("nanos", Scalar("int32" | "int64"))]:
            return "timestamp", "duration"
        case "struct", [("high", Scalar("uint64")), ("low", Scalar("uint64"))]:
            return "exact:uuid:lower", "exact:uuid:upper"
        case "table", [("key", Scalar(kind)), ("value", _)]:
            return ("entry",) if kind in ("string", "bool") or "int" in kind else ()
        case "table", [("key", Ref()), ("value", _)]:
            return ("entry",)
        case "table", [("paths", ListOf(Scalar("string")))]:
            return "field-mask", "wrapper"
        case "table", [_]:
            return ("wrapper",)
    return ()


def read_enum(enum: Enum, found: Mapping[str, str]) -> Enum:
    form = found.get(FORM)
    null = form == "null" and len(enum.members) == 1
    return replace(enum, null=null, flags=enum.flags or form == "flags")


def _read_name(found: Mapping[str, str]) -> str | None:
    with suppress(KeyError, ValueError):
        # Encoding fails on half of a surrogate pair, which no document's key can hold.
        return str(json.loads(f'"{found[ESCAPED_NAME]}"')).encode().decode()
    return found.get(NAME)


def _form(type_: Type | Record) -> str:
    return str(getattr(type_, "logical", None) or "")


def _key_forms(type_: Type) -> list[str]:
    """One for each map, from the outside in."""
    match type_:
        case ListOf(item):
            return _key_forms(item)
        case MapOf(key, value):
            return [_form(key), *_key_forms(value)]
    return []


def _with_forms(type_: Type, form: str, key_forms: list[str], enums: Container[str]) -> Type:
    match type_:
        # The text is the user's, so a form counts only on a type that it fits.
        case Scalar(kind) if logical := from_form(form):
            named = isinstance(logical, Named) and logical.enum in enums and "int" in kind
            exact = isinstance(logical, Exact) and carries(kind, logical)
            if named or exact or kind in KINDS.get(logical, ()):
                return replace(type_, logical=logical)
        case ListOf(item):
            return replace(type_, item=_with_forms(item, form, key_forms, enums))
        case MapOf(key, value):
            key = _with_forms(key, key_forms[0] if key_forms else "", [], enums)
            return MapOf(key, _with_forms(value, form, key_forms[1:], enums))
    return type_
