"""What a document's value means for a scalar or enum, however it is spelled.

Meanings are exact, so they may be finer than the type can hold. Binding rounds them, and the
fidelity check then sees the difference.
"""

import base64
import re
import uuid
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from payloadbench.model import times
from payloadbench.model.logical import PER_SECOND, Clock, Decimal, Hash, Logical, Named, Timestamp
from payloadbench.model.names import fold
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import INTEGER_RANGES, Document, Enum, Model, Ref, Scalar, Value

Meaning: TypeAlias = Callable[[Document], Value]

_NUMBER = re.compile(r"[-+]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_HEX_ID = re.compile(r"(?:[0-9a-fA-F]{16}){1,2}")
# Offset basis and prime, by width. The 64-bit basis is flatc's own, not the published one.
_FNV = {32: (0x811C9DC5, 0x01000193), 64: (0xCBF29CE484222645, 0x100000001B3)}


def scalar_meaning(scalar: Scalar, model: Model) -> Meaning:
    """Raises `MismatchError` for a value that the type cannot mean."""
    read, expected = _reader(scalar, model)

    def meaning(value: Document) -> Value:
        try:
            return read(value)
        except (ValueError, TypeError, OverflowError):
            raise MismatchError.expected(expected, value) from None

    return meaning


def _reader(scalar: Scalar, model: Model) -> tuple[Meaning, str]:
    kind, logical = scalar.kind, scalar.logical
    if kind in INTEGER_RANGES:
        return _integer_reader(kind, logical, model)
    if kind == "bytes":
        return _bytes_reader(logical)
    if kind == "string":
        digits = (lambda value: str(_whole(value)), "a number")
        return digits if logical == "number" else (_only(str), "a string")
    if kind == "bool":
        return _only(bool), "true or false"
    if kind == "null":
        return _only(type(None)), "null"
    return _real, f"a number ({kind})"


def _only(kind: type) -> Meaning:
    def read(value: Document) -> Value:
        if type(value) is not kind:
            raise TypeError
        return value

    return read


def _real(value: Document) -> int | float:
    if type(value) is str and (_NUMBER.fullmatch(value) or _NOT_FINITE.fullmatch(value)):
        return int(value) if value.lstrip("+-").isdigit() else float(value)
    if type(value) is int or type(value) is float:
        return value
    raise TypeError


def _exact(value: Document) -> Fraction:
    text = repr(value) if type(value) in (int, float) else value
    if not _NUMBER.fullmatch(text):
        raise ValueError
    return Fraction(text)


def _whole(value: Document) -> int:
    if type(value) is int:
        return value
    number = Fraction(value) if type(value) in (float, Fraction) else _exact(value)
    if number.denominator != 1:
        raise ValueError
    return number.numerator


def _integer_reader(kind: str, logical: Logical | None, model: Model) -> tuple[Meaning, str]:
    def signed(number: int) -> int:
        low, high = INTEGER_RANGES[kind]
        return number + 2 * low if high < number < -2 * low else number

    def or_text(parse: Callable[[str], Value]) -> Meaning:
        def read(value: Document) -> Value:
            is_text = type(value) is str and not _NUMBER.fullmatch(value)
            return parse(value) if is_text else _whole(value)

        return read

    match logical:
        case "unsigned":
            return lambda value: signed(_whole(value)), "an integer (uint64)"
        case Hash():
            hashed = or_text(partial(_fnv, logical))
            return lambda value: signed(hashed(value)), "an integer or a string to hash"
        case Named(name) if enum := model.enum(Ref(name)):
            member = enum_meaning(enum)
            return lambda value: signed(member(value)), "an integer"
        case "date":
            days = or_text(lambda text: times.parse_date(text) // times.DAY)
            return days, 'a date such as "2024-05-17", or a count of days'
        case Timestamp(str(unit)):
            ticks = or_text(lambda text: times.parse_timestamp(text) * PER_SECOND[unit])
            return ticks, f'an integer ({logical}) or a time such as "2024-05-17T09:30:00Z"'
        case Clock(unit):
            ticks = or_text(lambda text: times.parse_clock(text) * PER_SECOND[unit])
            return ticks, f'an integer ({logical}) or a time such as "09:30:00"'
    return _whole, f"an integer ({kind})"


def _fnv(hash_: Hash, text: str) -> int:
    state, prime = _FNV[bits := max(hash_.bits, 32)]
    for byte in text.encode():
        state = (state ^ byte) * prime if hash_.variant == "fnv1a" else (state * prime) ^ byte
        state &= 2**bits - 1
    return (state >> 16) ^ (state & 0xFFFF) if hash_.bits == 16 else state


def _base64(text: str) -> bytes:
    standard = text.replace("-", "+").replace("_", "/").replace("\n", "").rstrip("=")
    return base64.b64decode(standard + "=" * (-len(standard) % 4), validate=True)


def _bytes_reader(logical: Logical | None) -> tuple[Meaning, str]:
    readers: dict[Logical | None, tuple[Callable[[str], bytes], str]] = {
        "hex": (
            lambda text: bytes.fromhex(text) if _HEX_ID.fullmatch(text) else _base64(text),
            "an id in hex or base64",
        ),
        "latin1": (lambda text: text.encode("latin-1"), "bytes, as characters up to U+00FF"),
        "text": (str.encode, "a string"),
        "uuid": (lambda text: uuid.UUID(text).bytes, "a UUID"),
    }
    parse, expected = readers.get(logical, (_base64, "bytes in base64"))
    if isinstance(logical, Decimal):
        parse, expected = readers["latin1"][0], f"a decimal of at most {logical.scale} places"

    def read(value: Document) -> bytes:
        if type(value) is bytes:
            return value
        if type(value) is list and set(map(type, value)) <= {int}:
            return bytes(value)
        if isinstance(logical, Decimal) and (type(value) is not str or _NUMBER.fullmatch(value)):
            number = _whole(_exact(value) * 10**logical.scale)
            return number.to_bytes(max(number, ~number).bit_length() // 8 + 1, signed=True)
        if type(value) is not str:
            raise TypeError
        return parse(value)

    return read, expected


def enum_meaning(enum: Enum) -> Meaning:
    names = {m.name: m.number for m in enum.members} | {m.key: m.number for m in enum.members}
    folded = [fold(member.key) for member in enum.members]
    loose = {
        key: m.number for key, m in zip(folded, enum.members, strict=True) if folded.count(key) == 1
    }
    numbers = {
        m.number if m.json_number is None else m.json_number: m.number
        for m in reversed(enum.members)
    }
    expected = f"one of {listed([member.key for member in enum.members], 30)}"

    def by_name(name: str) -> int:
        if name in names:
            return names[name]
        # flatc's JSON may qualify a name, as in "Color.Red".
        short = name.rpartition(".")[2]
        return names[short] if short in names else loose[fold(short)]

    def meaning(value: Document) -> int:
        if value is None and enum.null:
            return enum.members[0].number
        try:
            if type(value) is not str or (value not in names and _NUMBER.fullmatch(value)):
                number = _whole(value)
                return numbers.get(number, number) if enum.open or enum.flags else numbers[number]
            return sum(set(map(by_name, value.split()))) if enum.flags else by_name(value)
        except (KeyError, ValueError, TypeError, OverflowError):
            raise MismatchError.expected(expected, value) from None

    return meaning


def key_document(key: Document, key_type: object) -> Document:
    """A map's key as a value: in a document every key is a string."""
    if isinstance(key_type, Scalar) and key_type.kind == "bool":
        return {"true": True, "false": False}.get(key, key)
    return key
