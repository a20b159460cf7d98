"""Turns a document's value into a scalar of the Model, or refuses it."""

import math

from payloadbench.model.floats import to_float32
from payloadbench.model.logical import Decimal
from payloadbench.model.paths import MismatchError
from payloadbench.model.spellings import Meaning, enum_meaning, scalar_meaning
from payloadbench.model.types import INTEGER_RANGES, Document, Enum, Model, Scalar, Value


def bind_scalar(scalar: Scalar, model: Model) -> Meaning:
    meaning = scalar_meaning(scalar, model)
    if scalar.kind in INTEGER_RANGES:
        return _integer(scalar.kind, meaning, plain=scalar.logical is None)
    if scalar.kind in ("float32", "float64"):
        return _real(scalar.kind, meaning)
    if scalar.logical == "bit":
        return lambda value: bool(meaning(value))
    if scalar.size is not None:
        return _fixed(scalar.size, meaning, isinstance(scalar.logical, Decimal))
    if scalar.kind == "string" and scalar.logical is None:
        return lambda value: value if type(value) is str else meaning(value)
    return meaning


def bind_enum(enum: Enum) -> Meaning:
    return _integer(enum.base, enum_meaning(enum), plain=False)


def _integer(kind: str, meaning: Meaning, plain: bool) -> Meaning:
    low, high = INTEGER_RANGES[kind]

    def bind(value: Document) -> Value:
        number = value if plain and type(value) is int else math.floor(meaning(value))
        if low <= number <= high:
            return number
        raise MismatchError.expected(f"an integer from {low} to {high} ({kind})", value)

    return bind


def _real(kind: str, meaning: Meaning) -> Meaning:
    single = kind == "float32"

    def bind(value: Document) -> Value:
        try:
            number = value if type(value) is float else float(meaning(value))
            return to_float32(number) if single else number
        except OverflowError:
            raise MismatchError.expected(f"a number that a {kind} can hold", value) from None

    return bind


def _fixed(size: int, meaning: Meaning, is_number: bool) -> Meaning:
    def bind(value: Document) -> Value:
        data = meaning(value)
        if is_number:
            data = data.rjust(size, b"\xff" if data >= b"\x80" else b"\0")
        if len(data) != size:
            raise MismatchError.expected(f"{size} bytes", value)
        return data

    return bind
