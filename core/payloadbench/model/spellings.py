"""What a document's value means for a scalar or enum, however it is spelled.

Meanings are exact, so they may be finer than the type can hold. Binding rounds them, and the
fidelity check then sees the difference.
"""

import base64
import math
import re
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import takewhile
from typing import TypeAlias

from payloadbench.model import exact, times
from payloadbench.model.logical import (
    DECIMAL_SPELLINGS,
    PER_SECOND,
    Clock,
    Decimal,
    Exact,
    Hash,
    Logical,
    Named,
    Timestamp,
)
from payloadbench.model.names import fold, snake_case
from payloadbench.model.numbers import NUMBERS, decimal_text, read_number
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import INTEGER_RANGES, Document, Enum, Model, Ref, Scalar, Value

Meaning: TypeAlias = Callable[[Document], Value]

_NUMBER = re.compile(r"[-+]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_HEX_NUMBER = re.compile(r"[-+]?0[xX][0-9a-fA-F]{1,16}")
HEX = re.compile(r"(?:0x|\\x)?((?:[0-9a-fA-F]{2})++)")
BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
SPELLED_AS = {"digits": "in digits", "base64": "in base64", "latin1": "one character a byte"}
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
    if isinstance(logical, Exact):
        return partial(exact.to_wire, logical, kind), exact.expected(logical)
    if kind in INTEGER_RANGES:
        return _integer_reader(kind, logical, model)
    if kind == "bytes":
        return _bytes_reader(scalar)
    if kind == "string":
        return (_digits, "a number") if logical == "number" else (_only(str), "a string")
    if kind == "bool":
        return (_bit if logical == "bit" else _only(bool)), "true or false"
    if kind == "null":
        return _only(type(None)), "null"
    return _real, f"a number ({kind})"


def _only(kind: type) -> Meaning:
    def read(value: Document) -> Value:
        if type(value) is not kind:
            raise TypeError
        return value

    return read


def _bit(value: Document) -> int:
    """flatc takes any byte. One above 1 is true, but does not come back."""
    if type(value) is bool or value in ("true", "false"):
        return value in (True, "true")
    if isinstance(value, float) or (number := _whole(value)) not in range(256):
        raise ValueError
    return number


def _digits(value: Document) -> str:
    with suppress(ValueError, OverflowError):
        # A large double's digits are its shortest ones, not all that it has.
        if not isinstance(value, float) or abs(value) < 2**53:
            return str(_whole(value))
    return repr(_real(value))


def _real(value: Document) -> int | float:
    if type(value) is str and (_NUMBER.fullmatch(value) or _NOT_FINITE.fullmatch(value)):
        if value.lstrip("+-").isdigit():
            return int(value)
        return float(value) if value[-1].isalpha() else read_number(value)
    if type(value) in NUMBERS:
        number: float = value
        return number
    raise TypeError


def _exact(value: Document, places: int = 0) -> Fraction:
    text = decimal_text(value, places) if type(value) in NUMBERS else value
    if not _NUMBER.fullmatch(text):
        raise ValueError
    return Fraction(text)


def _whole(value: Document) -> int:
    if type(value) is int:
        return value
    if type(value) is str and _HEX_NUMBER.fullmatch(value):
        return int(value, 16)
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
            return _days, 'a date such as "2024-05-17", or a count of days'
        case Timestamp(str(unit), local):
            ticks = or_text(lambda text: times.parse_timestamp(text, local) * PER_SECOND[unit])
            return ticks, f'an integer ({logical}) or a time such as "2024-05-17T09:30:00Z"'
        case Clock(unit):
            ticks = or_text(lambda text: times.parse_clock(text) * PER_SECOND[unit])
            return ticks, f'an integer ({logical}) or a time such as "09:30:00"'
    return _whole, f"an integer ({kind})"


def _days(value: Document) -> int:
    # As a count, eight digits would be beyond the year 29000.
    if type(value) is str and (not _NUMBER.fullmatch(value) or re.fullmatch(r"\d{8}", value)):
        return times.parse_date(value) // times.DAY
    return _whole(value)


def _fnv(hash_: Hash, text: str) -> int:
    state, prime = _FNV[bits := max(hash_.bits, 32)]
    for byte in text.encode():
        state = (state ^ byte) * prime if hash_.variant == "fnv1a" else (state * prime) ^ byte
        state &= 2**bits - 1
    return (state >> 16) ^ (state & 0xFFFF) if hash_.bits == 16 else state


def _base64(text: str) -> bytes:
    standard = text.replace("-", "+").replace("_", "/").replace("\n", "").rstrip("=")
    return base64.b64decode(standard + "=" * (-len(standard) % 4), validate=True)


def _bytes_reader(scalar: Scalar) -> tuple[Meaning, str]:
    readers: dict[Logical | None, tuple[Callable[[str], bytes], str]] = {
        "hex": (
            lambda text: bytes.fromhex(m[1]) if (m := HEX.fullmatch(text)) else _base64(text),
            "bytes in hex or base64",
        ),
        "latin1": (_latin1, "bytes, as characters up to U+00FF"),
        "text": (str.encode, "a string"),
        "uuid": (lambda text: uuid.UUID(text).bytes if text else b"", "a UUID"),
    }
    parse, expected = readers.get(scalar.logical, (_base64, "bytes in base64"))
    if isinstance(scalar.logical, Decimal):
        parse, expected = _decimal_reader(scalar.logical, scalar.size)

    def read(value: Document) -> bytes:
        if type(value) is bytes:
            return value
        if type(value) is list and set(map(type, value)) <= {int}:
            return bytes(value)
        if type(value) is not str and not isinstance(scalar.logical, Decimal):
            raise TypeError
        return parse(value)

    return read, expected


def _latin1(text: str) -> bytes:
    return text.encode("latin-1")


def _decimal_reader(decimal: Decimal, size: int | None) -> tuple[Meaning, str]:
    beyond = 10**decimal.precision if decimal.precision else math.inf

    def spelled(value: Document, spelling: str) -> bytes:
        if spelling == "digits" or type(value) is not str:
            number = _whole(_exact(value, decimal.scale) * 10**decimal.scale)
            least = max(number, ~number).bit_length() // 8 + 1
            data = number.to_bytes(size or least, signed=True)
        else:
            data = _latin1(value) if spelling == "latin1" else _base64(value)
            if spelling == "base64" and not BASE64.fullmatch(value):
                raise ValueError
            # Connect writes as few bytes as it can, even for a fixed type.
            if not data or (spelling == "latin1" and size not in (None, len(data))):
                raise ValueError
        if abs(int.from_bytes(data, signed=True)) >= beyond or len(data) > (size or len(data)):
            raise ValueError
        return data

    def read(value: Document) -> bytes:
        *tried, last = [decimal.spelling] if decimal.spelling else DECIMAL_SPELLINGS
        for spelling in tried:
            with suppress(ValueError, OverflowError):
                return spelled(value, spelling)
        return spelled(value, last)

    digits = f"{decimal.precision} digits and " * bool(decimal.precision)
    how = f", {SPELLED_AS[decimal.spelling]}" if decimal.spelling else ""
    return read, f"a decimal of at most {digits}{decimal.scale} places{how}"


def _loose_names(enum: Enum) -> dict[str, int]:
    """Members by folded name, with and without a prefix such as STATUS_."""
    words = [snake_case(member.key).split("_") for member in enum.members]
    # A schema that is derived from this one may add UNSPECIFIED, and a number to the enum's name.
    meant = [each[:-1] for each in words if each[-1] not in ("unspecified", "unknown")]
    alike = takewhile(lambda nth: len(set(nth)) == 1 < len(nth), zip(*meant, strict=False))
    shared = "".join(nth[0] for nth in alike)
    own = fold(enum.name.rpartition(".")[2])
    prefixes = ("", shared, own, own.rstrip("0123456789"))
    loose: dict[str, int] = {}
    for prefix in prefixes:
        names = [(_fold(member.key).removeprefix(prefix), member.number) for member in enum.members]
        counts = Counter(name for name, _ in names)
        loose = {name: n for name, n in names if counts[name] == 1 and (name or not prefix)} | loose
    return {prefixes[-1] + name: number for name, number in loose.items()} | loose


def _fold(name: str) -> str:
    return fold(name).replace(" ", "")


def enum_meaning(enum: Enum) -> Meaning:
    names = {m.name: m.number for m in enum.members} | {m.key: m.number for m in enum.members}
    loose_names = cache(partial(_loose_names, enum))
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
        return names[short] if short in names else loose_names()[_fold(short)]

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
