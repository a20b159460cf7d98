"""Decides how documents spell a field from all of its values, and says what is in doubt.

One value cannot tell: the "7" of a decimal is seven, or the byte 0x37. The decision goes into the
Model as a logical type, so derived schemas have it too, as a `json_form`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from msgspec.structs import replace

from payloadbench.formats.base import Language, Schema
from payloadbench.formats.openapi.modelling import STRING_FORMATS
from payloadbench.formats.registry import DESCRIPTIONS
from payloadbench.model import times
from payloadbench.model.columns import Column, Owner, columns, with_types
from payloadbench.model.logical import (
    DECIMAL_SPELLINGS,
    PER_SECOND,
    Clock,
    Decimal,
    Logical,
    Timestamp,
)
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.spellings import BASE64, HEX, SPELLED_AS, scalar_meaning
from payloadbench.model.types import Document, ListOf, Model, Scalar, Type
from payloadbench.model.well_known import string_form
from payloadbench.prepare.avro_json import without_tags

_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_DIGITS = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_CLOCK_DIGITS = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
_DATE_DIGITS = rf"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:{_CLOCK_DIGITS}(?:\d{{3}})?)?"
# In days from 1970.
_YEARS_1_TO_9999 = range(-719_162, 2_932_897)
# Their own tools write or take 0 and 1 for a bool.
_WITH_BITS = ("flatbuffers", "thrift")
_BYTES_FORMS = (None, "octets", "latin1")


def _is_instant(text: str) -> bool:
    """A timestamp keeps no offset, and nothing finer than nanoseconds."""
    return times.offsets([text]) == {0} and times.parse_timestamp(text) * times.NANOS % 1 == 0


_FORMATS: dict[Type, Callable[[str], object]] = {
    STRING_FORMATS["date-time"]: _is_instant,
    STRING_FORMATS["date"]: lambda text: date.fromisoformat(text).isoformat() == text,
    STRING_FORMATS["uuid"]: _UUID.fullmatch,
    STRING_FORMATS["byte"]: BASE64.fullmatch,
}


def respelled(
    language: Language, schema: Schema, documents: list[Document], is_own: bool = False
) -> tuple[Schema, list[str]]:
    """`is_own` documents were decoded with this schema, so their spelling is in no doubt."""
    model = schema.model
    plain = without_tags(model, documents) if language.id == "avro" else documents
    found = columns(model, plain, partial(_is_wanted, language, model))
    reader = _Reader(model, is_own, is_tagged=bool(found) and plain != documents)
    read = reader.read_format if language.id in DESCRIPTIONS else reader.read
    changed: dict[tuple[Owner, Type], Type] = {}
    # Decimals come first, as they tell whether other bytes are in base64.
    for column in sorted(found, key=lambda each: not isinstance(_logical(each.type), Decimal)):
        if (type_ := read(column)) != column.type:
            changed[column.owner, column.type] = type_
    notes = [
        text.format(paths=listed(list(dict.fromkeys(paths)), 6), language=language.label)
        for text, paths in reader.notes.items()
    ]
    return replace(schema, model=with_types(model, changed)) if changed else schema, notes


def _logical(type_: Type) -> Logical | None:
    return type_.logical if isinstance(type_, Scalar) else None


def _is_wanted(language: Language, model: Model, type_: Type) -> bool:
    match type_:
        case Scalar(logical=Decimal(spelling=None) | Timestamp() | Clock() | "date"):
            return True
        case Scalar("bytes", logical=logical):
            return logical in _BYTES_FORMS or language.id in DESCRIPTIONS
        case Scalar("bool", logical=None):
            return language.id in _WITH_BITS
        case ListOf(unique=unique):
            return unique
    record = model.record(type_)
    return string_form(record) == Timestamp() if record else bool(model.enum(type_))


class _Reader:
    def __init__(self, model: Model, is_own: bool, is_tagged: bool) -> None:
        self.model = model
        self.is_own = is_own
        # Avro's own JSON, in which bytes are characters.
        self.is_tagged = is_tagged
        self.has_base64 = False
        # The paths that each holds for.
        self.notes: dict[str, list[str]] = defaultdict(list)

    def read(self, column: Column) -> Type:
        type_, values = column.type, column.values
        texts = {value for value in values if type(value) is str}
        notes: list[str] = []
        match type_:
            case Scalar("bool") if set(map(type, values)) != {bool}:
                type_ = replace(type_, logical="bit")
            case Scalar("bytes", logical=Decimal() as decimal):
                type_ = replace(type_, logical=self.decimal(type_, decimal, texts, notes))
            case Scalar("bytes") if texts - {""} and not self.is_own and not self.is_tagged:
                type_ = replace(type_, logical=self.binary(type_, texts - {""}, notes))
            case _:
                notes += _doubts(self.model, column, texts)
        for note in notes:
            self.notes[note].append(column.path)
        return type_

    def read_format(self, column: Column) -> Type:
        """JSON Schema's `format` is only a claim, so text that its type would change stays text."""
        form = _FORMATS.get(column.type)
        if form is None:
            return self.read(column)
        with suppress(ValueError):
            if all(
                type(value) is bytes or (type(value) is str and form(value))
                for value in column.values
            ):
                return column.type
        note = (
            "Some values at {paths} are not in their `format`, or are not in UTC, so all stay text."
        )
        self.notes[note].append(column.path)
        return Scalar("string")

    def misfits(self, scalar: Scalar, logical: Logical | None, texts: set[str]) -> int:
        meaning, count = scalar_meaning(replace(scalar, logical=logical), self.model), 0
        for text in texts:
            try:
                size = len(meaning(text))
                count += scalar.size not in (None, size) and not isinstance(logical, Decimal)
            except MismatchError:
                count += 1
        return count

    def decimal(
        self, scalar: Scalar, decimal: Decimal, texts: set[str], notes: list[str]
    ) -> Decimal:
        if self.is_own:
            # It was written, so it is measured, even with more digits than the schema allows.
            return replace(decimal, precision=None)
        first = "latin1" if self.is_tagged else "base64" if decimal.connect else "digits"
        order = sorted(DECIMAL_SPELLINGS, key=lambda each: each != first)
        # Numbers that are too long or too fine must be refused, not taken for bytes.
        if all(map(_DIGITS.fullmatch, texts)) and (not texts or any("." in t for t in texts)):
            order = ["digits"]
        misfits = {s: self.misfits(scalar, replace(decimal, spelling=s), texts) for s in order}
        chosen = min(order, key=misfits.__getitem__)
        others = [each for each in order if each != chosen and not misfits[each]]
        self.has_base64 |= chosen == "base64"
        note = f"The decimals at {{paths}} are read as written {SPELLED_AS[chosen]}."
        if others:
            form = replace(decimal, spelling=others[0])
            notes.append(
                f"{note} They could also be written {SPELLED_AS[others[0]]}, which gives other "
                f'values. If so, set `json_form` to "{form}" in the {{language}} schema.'
            )
        elif chosen != "digits":
            notes.append(note)
        is_default = chosen == "digits" and not misfits[chosen]
        return decimal if is_default else replace(decimal, spelling=chosen)

    def binary(self, scalar: Scalar, texts: set[str], notes: list[str]) -> Logical | None:
        is_latin1 = scalar.logical == "latin1"
        read_as = SPELLED_AS["latin1" if is_latin1 else "base64"]
        doubt = (
            f"The bytes at {{paths}} are read as written {read_as}, but look like %s. "
            'If they are, set `json_form` to "%s" in the {language} schema.'
        )

        def is_forced(logical: Logical | None) -> bool:
            """Only this spelling gives a fixed type its size."""
            fits = scalar.size and not self.misfits(scalar, logical, texts)
            return bool(fits and self.misfits(scalar, scalar.logical, texts))

        if all(map(_UUID.fullmatch, texts)) and scalar.size in (None, 16):
            notes.append("The UUIDs at {paths} are read as 16 bytes each, in {language} bytes.")
            return "uuid"
        if any(map(_UUID.fullmatch, texts)) and scalar.size is None:
            notes.append(f"Only some bytes at {{paths}} are UUIDs, so all are read {read_as}.")
        elif _look_like(HEX.fullmatch, texts, r"\d"):
            if is_forced("hex"):
                notes.append("The bytes at {paths} are read as hex, which gives their size.")
                return "hex"
            notes.append(doubt % ("hex", "hex"))
        elif is_latin1 and all(map(BASE64.fullmatch, texts)):
            if self.has_base64 or is_forced(None):
                notes.append("The bytes at {paths} are read as base64.")
                return None
            if _look_like(BASE64.fullmatch, texts, r"=|[a-z].*[A-Z].*\d"):
                notes.append(doubt % ("base64", "base64"))
        return scalar.logical


def _look_like(matches: Callable[[str], object], texts: set[str], sign: str) -> bool:
    """Short words pass for hex or base64, so one of them must have a `sign`."""
    return all(map(matches, texts)) and any(len(t) > 3 and re.search(sign, t[:99]) for t in texts)


def _doubts(model: Model, column: Column, texts: set[str]) -> Iterator[str]:
    type_, logical = column.type, _logical(column.type)
    if isinstance(type_, ListOf):
        if any(type(v) is list and len(set(map(repr, v))) < len(v) for v in column.values):
            yield (
                "The {language} set at {paths} has repeated items. They are all measured, but a "
                "library that reads it as a set keeps one of each."
            )
    elif enum := model.enum(type_):
        names = {name for member in enum.members for name in (member.name, member.key)}
        if not enum.flags and any(t not in names and not _DIGITS.fullmatch(t) for t in texts):
            yield (
                "Values at {paths} were matched to {language} enum members ignoring case, "
                "separators and prefixes."
            )
    elif logical or model.record(type_):
        yield from _time_doubts(logical or Timestamp(), column.values, texts)


def _time_doubts(logical: Logical, values: list[Document], texts: set[str]) -> Iterator[str]:
    if isinstance(logical, Timestamp):
        offsets = times.offsets(texts)
        if logical.local and offsets - {None}:
            yield "The {language} timestamps at {paths} are local, so their zone is not kept."
        elif not logical.local and None in offsets:
            yield "Times at {paths} have no zone, and are taken as UTC."
    unit = getattr(logical, "unit", None)
    if not unit and logical != "date":
        return
    a_day = times.DAY * PER_SECOND[unit] if unit else 1
    is_clock = isinstance(logical, Clock)
    days = range(1) if is_clock else _YEARS_1_TO_9999
    counts = [value for value in values if type(value) is int]
    counts += (int(t) for t in texts if re.fullmatch(r"-?\d{1,19}", t) and (unit or len(t) != 8))
    # A number in a time of day is a count far more often than it is a clock's digits.
    written = texts if is_clock else map(str, counts)
    as_counts = f"They are read as counts of {unit or 'days'}, as the {{language}} schema says."
    digits = re.compile(_CLOCK_DIGITS if is_clock else _DATE_DIGITS).fullmatch
    if counts and (texts or not is_clock) and all(map(digits, written)):
        yield (
            f"Values at {{paths}} look like dates or times without separators. {as_counts} "
            "If they are not, write them as ISO 8601 text with its separators."
        )
    elif counts and not (min(counts) // a_day in days and max(counts) // a_day in days):
        span = "a day" if is_clock else "the years 1 to 9999"
        yield f"Values at {{paths}} fall outside {span}, which many libraries refuse. {as_counts}"
