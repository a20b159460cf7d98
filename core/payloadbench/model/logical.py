"""Logical types: what a scalar or record stands for. `str` gives the form that hints use."""

from collections.abc import Container
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from msgspec import Struct

PER_SECOND = {"millis": 10**3, "micros": 10**6, "nanos": 10**9}
DECIMAL_SPELLINGS = ("digits", "base64", "latin1")


class _Typed(Struct, frozen=True, tag=True, omit_defaults=True):
    form: ClassVar[str]

    def __str__(self) -> str:
        return self.form.format(self)


class Timestamp(_Typed, frozen=True):
    # What an integer counts. Without it, the time is a record of seconds and nanos.
    unit: str | None = None
    local: bool = False

    def __str__(self) -> str:
        return "-".join(filter(None, ("local" * self.local, "timestamp", self.unit)))


class Clock(_Typed, frozen=True):
    unit: str
    form = "time-{0.unit}"


class Decimal(_Typed, frozen=True):
    scale: int
    # What a string holds, one of DECIMAL_SPELLINGS. Without it, the first that fits.
    spelling: str | None = None
    precision: int | None = None
    # The schema is Kafka Connect's, whose JSON has base64.
    connect: bool = False

    def __str__(self) -> str:
        return f"decimal:{self.scale}" + f":{self.spelling}" * bool(self.spelling)


class Hash(_Typed, frozen=True):
    variant: str
    bits: int
    form = "hash:{0.variant}_{0.bits}"


class Named(_Typed, frozen=True):
    enum: str
    form = "enum:{0.enum}"


class Embedded(_Typed, frozen=True):
    record: str
    form = "embedded:{0.record}"


class Exact(_Typed, frozen=True):
    """One of `model.exact`, with the style in which its values are written."""

    kind: str
    style: str
    form = "exact:{0.kind}:{0.style}"


_Detailed: TypeAlias = Timestamp | Clock | Decimal | Hash | Named | Embedded | Exact
if TYPE_CHECKING:
    # "latin1" is Avro's JSON, "text" UTF-8, and "octets" a list of numbers. "unsigned" is a
    # uint64's bits in an int64, and "number" the digits of an integer too wide for 64 bits.
    _OfScalars = Literal["hex", "latin1", "text", "octets", "uuid", "date", "unsigned", "number"]
    # "bit" is a bool that may be a number or be quoted, as flatc has it.
    Logical: TypeAlias = _Detailed | _OfScalars | Literal["bit", "duration", "field-mask", "any"]
else:
    # Older releases stored every logical type as its form, which loading turns into the type.
    Logical = _Detailed | str

_WIDE = {n: [f"{u}int{w}" for u in ("", "u") for w in (16, 32, 64) if w >= n] for n in (16, 32, 64)}
# The scalar kinds that can carry each. Those with none are for records.
KINDS: dict[Logical, Container[str]] = {
    **dict.fromkeys(("hex", "latin1", "text", "octets"), ("bytes",)),
    **dict.fromkeys(("date", Clock("millis")), _WIDE[32]),
    **dict.fromkeys(("unsigned", Clock("micros")), _WIDE[64]),
    **dict.fromkeys((Timestamp(), "duration", "field-mask", "any"), ()),
    "uuid": ("bytes", "string"),
    "number": ("string",),
    "bit": ("bool",),
    **{Timestamp(unit, local): _WIDE[64] for unit in PER_SECOND for local in (False, True)},
    **{Hash(variant, bits): _WIDE[bits] for variant in ("fnv1", "fnv1a") for bits in _WIDE},
    **{Decimal(n, each): ("bytes",) for n in range(1000) for each in (None, *DECIMAL_SPELLINGS)},
}
_BY_FORM = {str(logical): logical for logical in KINDS}


def from_form(form: str) -> Logical | None:
    head, _, name = form.partition(":")
    if head == "exact":
        return Exact(*name.partition(":")[::2])
    naming: dict[str, Logical] = {"enum": Named(name), "embedded": Embedded(name)}
    return naming.get(head) or _BY_FORM.get(form)
