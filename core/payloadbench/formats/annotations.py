"""How a derived schema's text says what its documents look like.

FlatBuffers has attributes and Thrift has annotations, and both compilers pass on ones that they do
not know. With these in the text, a derived schema that is uploaded again binds as it did before.
"""

import json
import re
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from payloadbench.model.types import Enum, Field, ListOf, MapOf, Member, Record, Ref, Scalar, Type

# The document's key or spelling, where that is not the name.
NAME = "json_name"
# The same with JSON's escapes, for characters that a schema's text cannot hold.
ESCAPED_NAME = "json_name_escaped"
# The logical type of a field's values or its map's keys, or a record's or enum's special form.
FORM = "json_form"
KEY_FORM = "json_key_form"

# The text is the user's, so a form counts only on a type that it fits.
# By the fewest bits that hold them.
_INTEGER_FORMS = {
    16: re.compile(r"hash:fnv1a?_16"),
    32: re.compile(r"date|time-millis|hash:fnv1a?_32"),
    64: re.compile(r"unsigned|time-micros|(local-)?timestamp-(millis|micros|nanos)|hash:fnv1a?_64"),
}
_OTHER_FORMS = {
    "bytes": re.compile(r"hex|latin1|text|uuid|octets|decimal:\d{1,3}"),
    "string": re.compile("uuid|number"),
}
_LAYOUTS = ("wrapper", "choice", "entry")


def of_field(field: Field) -> dict[str, str]:
    values = innermost(field.type)
    found = {
        **of_name(field),
        FORM: values.logical if isinstance(values, Scalar) else None,
        KEY_FORM: ",".join(_key_forms(field.type)).rstrip(",") or None,
    }
    return {key: value for key, value in found.items() if value is not None}


def of_name(named: Field | Member) -> dict[str, str]:
    if named.key == named.name:
        return {}
    if named.key.isprintable():
        return {NAME: named.key}
    return {ESCAPED_NAME: json.dumps(named.key)[1:-1]}


def of_record(record: Record) -> dict[str, str]:
    form = record.logical or (record.layout if record.layout in _LAYOUTS else None)
    return {FORM: form} if form else {}


def of_enum(enum: Enum) -> dict[str, str]:
    return {FORM: "null"} if enum.null else {FORM: "flags"} if enum.flags else {}


def read_field(field: Field, found: Mapping[str, str], enums: Container[str] = ()) -> Field:
    """`enums` are those whose members may name the values of a plain integer."""
    key_forms = found.get(KEY_FORM, "").split(",")
    type_ = _with_forms(field.type, found.get(FORM, ""), key_forms, enums)
    return replace(field, json_name=_read_name(found), type=type_)


def read_member(member: Member, found: Mapping[str, str]) -> Member:
    return replace(member, json_name=_read_name(found))


def read_record(record: Record, found: Mapping[str, str]) -> Record:
    form: Any = found.get(FORM)
    if form not in _record_forms(record):
        return record
    return replace(record, layout=form) if form in _LAYOUTS else replace(record, logical=form)


def _record_forms(record: Record) -> tuple[str, ...]:
    match record.layout, [(field.name, field.type) for field in record.fields]:
        case "union", [_, *_]:
            return ("choice",)
        case "table", [("seconds", Scalar("int64")), ("nanos", Scalar("int32" | "int64"))]:
            return "timestamp", "duration"
        case "table", [("key", key), ("value", _)] if _is_key(key):
            return ("entry",)
        case "table", [("paths", ListOf(Scalar("string")))]:
            return "field-mask", "wrapper"
        case "table", [_]:
            return ("wrapper",)
    return ()


def _is_key(type_: Type) -> bool:
    if isinstance(type_, Scalar):
        return type_.kind in ("string", "bool") or "int" in type_.kind
    return isinstance(type_, Ref)


def read_enum(enum: Enum, found: Mapping[str, str]) -> Enum:
    form = found.get(FORM)
    null = form == "null" and len(enum.members) == 1
    return replace(enum, null=null, flags=enum.flags or form == "flags")


def _read_name(found: Mapping[str, str]) -> str | None:
    with suppress(KeyError, ValueError):
        # Encoding fails on half of a surrogate pair, which no document's key can hold.
        return str(json.loads(f'"{found[ESCAPED_NAME]}"')).encode().decode()
    return found.get(NAME)


def innermost(type_: Type) -> Type:
    match type_:
        case ListOf(inner) | MapOf(_, inner):
            return innermost(inner)
    return type_


def _key_forms(type_: Type) -> list[str]:
    """One for each map, from the outside in."""
    match type_:
        case ListOf(item):
            return _key_forms(item)
        case MapOf(key, value):
            return [(isinstance(key, Scalar) and key.logical) or "", *_key_forms(value)]
    return []


def _with_forms(type_: Type, form: str, key_forms: list[str], enums: Container[str]) -> Type:
    match type_:
        case Scalar(kind) if _fits(form, kind, enums):
            return replace(type_, logical=form)
        case ListOf(item):
            return replace(type_, item=_with_forms(item, form, key_forms, enums))
        case MapOf(key, value):
            key = _with_forms(key, key_forms[0] if key_forms else "", [], enums)
            return MapOf(key, _with_forms(value, form, key_forms[1:], enums))
    return type_


def _fits(form: str, kind: str, enums: Container[str]) -> bool:
    if "int" not in kind:
        return kind in _OTHER_FORMS and bool(_OTHER_FORMS[kind].fullmatch(form))
    if form.startswith("enum:"):
        return form.removeprefix("enum:") in enums
    bits = int(kind.partition("int")[2])
    return any(least <= bits and forms.fullmatch(form) for least, forms in _INTEGER_FORMS.items())
