"""The tags whose meaning a document can hold. Any other is lost outside CBOR."""

import uuid
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from payloadbench.formats.items import time_of
from payloadbench.model import times
from payloadbench.model.numbers import Number, read_number
from payloadbench.model.types import Document

EPOCH_TIME = 1
# Python refuses to print an integer that is much longer.
_MOST_BYTES = 1_024
_MOST_PLACES = 400


class Meaning(NamedTuple):
    """Both raise ValueError, TypeError or ArithmeticError for what the tag cannot mean."""

    content: tuple[type, ...]
    read: Callable[[Document], Document] = lambda content: content
    write: Callable[[Document], Document] = lambda value: value


def _time(seconds: float) -> str:
    nanos = Fraction(repr(float(seconds) if type(seconds) is Number else seconds)) * times.NANOS
    if nanos.denominator != 1:
        raise ValueError("finer than a nanosecond")
    return times.format_timestamp(*divmod(int(nanos), times.NANOS))


def _seconds(text: str) -> float:
    seconds, nanos = time_of(text)
    number = float(seconds + Fraction(nanos, times.NANOS)) if nanos else seconds
    if _time(number) != text:
        raise ValueError("finer than a double")
    return number


def _bignum(data: bytes) -> int:
    if len(data) > _MOST_BYTES:
        raise OverflowError
    return int.from_bytes(data)


def _decimal(parts: list[int]) -> float:
    exponent, mantissa = parts
    if set(map(type, parts)) != {int} or abs(exponent) > _MOST_PLACES:
        raise ValueError("not a decimal fraction")
    if exponent >= 0:
        return int(mantissa * 10**exponent)
    number = read_number(str(Decimal(f"{mantissa}e{exponent}")).lower(), every_digit=True)
    # These digits are meant, even if they happen to spell a double.
    return Number(number, repr(number), 0) if type(number) is Number else number


def _fraction(number: float) -> list[int]:
    sign, digits, exponent = Decimal(repr(number)).as_tuple()
    return [int(exponent), int(Decimal((sign, digits, 0)))]


def _written_plainly(value: Document) -> Document:
    raise ValueError("the library adds this tag where it is needed")


_EPOCH = date(1970, 1, 1)
MEANINGS = {
    # Text that explains itself: a time, a URI, base64, a pattern, a MIME message, a date.
    **dict.fromkeys((0, 32, 33, 34, 35, 36, 1004), Meaning((str,))),
    # Hints for converting to text, and embedded CBOR.
    **dict.fromkeys((21, 22, 23, 24), Meaning((bytes,))),
    EPOCH_TIME: Meaning((int, float, Number), _time, _seconds),
    2: Meaning((bytes,), _bignum, _written_plainly),
    3: Meaning((bytes,), lambda data: -1 - _bignum(data), _written_plainly),
    4: Meaning((list,), _decimal, _fraction),
    37: Meaning(
        (bytes,), lambda data: str(uuid.UUID(bytes=data)), lambda text: uuid.UUID(text).bytes
    ),
    100: Meaning(
        (int,),
        lambda days: (_EPOCH + timedelta(days)).isoformat(),
        lambda text: (date.fromisoformat(text) - _EPOCH).days,
    ),
    # A set, and the mark that a file is CBOR.
    258: Meaning((list,)),
    55799: Meaning((dict, list, str, bytes, int, float, Number, bool, type(None))),
}
