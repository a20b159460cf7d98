"""Binds every case to one schema, and refuses a payload that contradicts an uploaded one."""

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING

from payloadbench.errors import InputError
from payloadbench.formats.base import Language, Schema
from payloadbench.formats.registry import coder_for
from payloadbench.model.binding import Binder
from payloadbench.model.paths import MismatchError, key_step, listed, path_of
from payloadbench.model.types import ListOf, MapOf, Nullable, Ref, Type, Value
from payloadbench.prepare.case import Case

if TYPE_CHECKING:
    from payloadbench.prepare.encoders import Encoding

_MOST_UNFILLED = 500
_WHOLE = slice(0, None)


@dataclass(frozen=True)
class Bound:
    schema: Schema
    binder: Binder
    # Empty for a derived schema, whose encoders bind as they go.
    values: dict[Case, list[Value]]
    # What one format has encoded and verified, for the next one that only repacks it.
    checked: dict[Case, "Encoding"] = dataclasses.field(default_factory=dict)


def bind_case(binder: Binder, case: Case, label: str, part: slice = _WHOLE) -> list[Value]:
    values: list[Value] = []
    try:
        values.extend(map(binder.bind, case.plain[part]))
    except MismatchError as error:
        payload, index = case.payload, part.start + len(values)
        line = payload.lines[index] if index < len(payload.lines) and len(case.plain) > 1 else None
        raise InputError(
            "The payload does not fit the schema",
            f"{payload.where(index)} does not fit the {label} schema {error}.",
            file=payload.name,
            line=line,
        ) from None
    return values


def bind_uploaded(language: Language, schema: Schema, cases: list[Case]) -> Bound:
    binder = Binder(schema.model, coder_for(language, schema))
    values = {}
    try:
        for case in cases:
            values[case] = bind_case(binder, case, language.label)
            _require_overlap(binder, case, language)
    except InputError as error:
        error.roots = list(schema.roots)
        raise
    return Bound(schema, binder, values)


def _require_overlap(binder: Binder, case: Case, language: Language) -> None:
    root = binder.model.record(binder.model.root)
    if root is None:
        return
    matcher = binder.matchers[root.name]
    if root.logical or any(matcher.reading(document) != "table" for document in case.plain):
        return
    keys = tuple({key: None for document in case.plain for key in document})
    if keys and not matcher.match(keys).bound:
        raise InputError(
            "The payload does not fit the schema",
            f"No key of {case.payload.name} ({listed(list(keys), 6)}) is a field of the "
            f"{language.label} type {root.name} ({listed([f.key for f in root.fields], 6)}). "
            "Set the root type (`message`), or leave the schema out.",
            file=case.payload.name,
        )


def loose_note(bound: Bound, language: Language) -> list[str]:
    pairs = [f"{key} → {name}" for key, name in bound.binder.loose_keys.items()]
    note = f"Keys were matched to {language.label} fields ignoring case and separators: "
    return [f"{note}{listed(pairs)}."] if pairs else []


def unfilled_paths(bound: Bound) -> list[str]:
    """Fields that no message gives, each at the first path that reaches it."""
    model, filled = bound.schema.model, bound.binder.filled
    unfilled: list[str] = []
    seen: set[str] = set()
    pending: list[tuple[Type, str]] = [(model.root, "")]
    for type_, steps in pending:
        match type_:
            case ListOf(item):
                pending.append((item, f"{steps}[]"))
            case MapOf(_, item):
                pending.append((item, f"{steps}.*"))
            case Nullable(inner):
                pending.append((inner, steps))
            case Ref(name) if name not in seen and not name.startswith("google.protobuf."):
                seen.add(name)
                record = model.record(type_)
                for field in record.fields if record else ():
                    if (name, field.name) in filled:
                        pending.append((field.type, steps + key_step(field.name)))
                    else:
                        unfilled.append(path_of(steps + key_step(field.name)))
    return unfilled[:_MOST_UNFILLED]
