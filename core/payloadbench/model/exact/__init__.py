"""Logical types whose values come back exactly as they were written."""

from payloadbench.model.exact.base import ExactType
from payloadbench.model.exact.base64_text import BASE64
from payloadbench.model.exact.dates import DATE
from payloadbench.model.exact.decimals import DECIMAL
from payloadbench.model.exact.hex_text import HEX
from payloadbench.model.exact.numeric_text import NUMERIC_TEXT
from payloadbench.model.exact.timestamps import TIMESTAMP
from payloadbench.model.exact.uuids import UUID
from payloadbench.model.logical import Exact
from payloadbench.model.types import INTEGER_RANGES, Document, Value

# The narrower first: every UUID is base64 too.
EXACT_TYPES: dict[str, ExactType] = {
    each.kind: each for each in (UUID, TIMESTAMP, DATE, NUMERIC_TEXT, DECIMAL, HEX, BASE64)
}


def carries(kind: str, form: Exact) -> bool:
    """Whether a scalar of this kind can have the form. Avro keeps decimals in bytes."""
    exact = EXACT_TYPES.get(form.kind)
    if exact is None or not exact.style.fullmatch(form.style):
        return False
    if kind == "bytes":
        return exact.wire is bytes or exact is DECIMAL
    return exact.wire is int and kind in INTEGER_RANGES


def expected(form: Exact) -> str:
    return f"one of the {EXACT_TYPES[form.kind].noun} that `{form}` stands for"


def to_wire(form: Exact, kind: str, value: Document) -> Value:
    """Raises `ValueError`. A value in another style is taken, and will not come back."""
    exact = EXACT_TYPES[form.kind]
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if isinstance(value, str) or (is_number and exact is DECIMAL):
        try:
            wire = exact.to_wire(value, form.style)
        except ArithmeticError:
            raise ValueError from None
        if kind == "bytes" and exact.wire is int:
            return wire.to_bytes(max(wire, ~wire).bit_length() // 8 + 1, signed=True)
        return wire
    if type(value) is not (bytes if kind == "bytes" else int):
        raise ValueError
    return value


def restore(form: Exact, value: Value) -> Document:
    """A value that the style cannot write, such as the year 10000, stays as it is."""
    exact = EXACT_TYPES[form.kind]
    in_bytes = exact.wire is int and type(value) is bytes
    try:
        return exact.restore(int.from_bytes(value, signed=True) if in_bytes else value, form.style)
    except (ValueError, ArithmeticError):
        return value


def is_restored(sent: Document, back: Document) -> bool:
    """The number 20 comes back as 20.0, as from any double. The number -0.0 does not."""
    return bool(sent == back) and (sent != 0 or not str(sent).startswith("-"))
