"""What a column's values really are. Each verdict rests on every one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from payloadbench.model.exact import EXACT_TYPES, is_restored
from payloadbench.model.exact.base import ExactType, spread
from payloadbench.model.logical import Exact
from payloadbench.model.paths import show
from payloadbench.model.types import INTEGER_RANGES, Value
from payloadbench.tuning.types import AdviceKind

# With more misfits than this, a column is not of that kind at all.
_NEAR = 0.2
_WORD = re.compile(r"[\w .:/+-]{0,40}")
_MOST_WORDS = 100
_FEWEST_FOR_AN_ENUM = 20
_USES_OF_A_WORD = 5
_LOW, _HIGH = INTEGER_RANGES["int64"]


@dataclass(frozen=True)
class Fit:
    kind: AdviceKind
    # What each distinct value becomes.
    wire: dict[Value, Value]
    evidence: str
    # None for an enum.
    form: Exact | None = None


@dataclass(frozen=True)
class Miss:
    kind: AdviceKind
    reason: str
    example: str | None = None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def recognise(values: Sequence[Value]) -> Fit | Miss | None:
    """For strings, or for floats."""
    is_text = isinstance(values[0], str)
    found = None
    for exact in EXACT_TYPES.values() if is_text else [EXACT_TYPES["decimal"]]:
        near = _as_exact(exact, values)
        # Only whole numbers may turn out to be something wider: decimals, hex or words.
        if isinstance(near, Fit) or (near and exact.kind != "numeric_text"):
            return near if isinstance(near, Fit) else found or near
        found = found or near
    words = _as_enum(values) if is_text else None
    return words if isinstance(words, Fit) else found or words


def _as_exact(exact: ExactType, values: Sequence[Value]) -> Fit | Miss | None:
    sample, kind = spread(values), cast(AdviceKind, exact.kind)
    misfits = {s: len(_convert(exact, s, sample)[1]) for s in exact.styles_of(values)}
    least = min(misfits.values(), default=len(sample))
    if least > len(sample) * _NEAR:
        return None
    # The sample may lack the value that tells two styles apart.
    misses = []
    for style in (style for style in misfits if misfits[style] == least):
        wire, odd = _convert(exact, style, values)
        if not odd:
            evidence = f"All {len(values):,} values are {exact.noun}, and come back as written."
            if len(values) == 1:
                evidence = "Only 1 value was seen. It comes back as written."
            return Fit(kind, wire, evidence, Exact(exact.kind, style))
        misses.append((odd, style))
    odd, style = min(misses, key=lambda miss: len(miss[0]))
    reason = (
        f"{len(odd):,} of {len(values):,} values would not come back as written. "
        f"{'It' if len(odd) == 1 else 'The first'} {_flaw(exact, style, odd[0])}."
    )
    return Miss(kind, reason, show(odd[0]))


def _convert(
    exact: ExactType, style: str, values: Sequence[Value]
) -> tuple[dict[Value, Value], list[Value]]:
    """Those that come back with their wire values, and those that do not."""
    wires: dict[Value, Value] = {}
    odd = []
    for value in values:
        # 0.0 and -0.0 are one key.
        if value and value in wires:
            continue
        try:
            wire = exact.to_wire(value, style)
            fits = exact.wire is bytes or _LOW <= wire <= _HIGH
            if fits and is_restored(value, exact.restore(wire, style)):
                wires[value] = wire
                continue
        except (ValueError, ArithmeticError):
            pass
        odd.append(value)
    return wires, odd


def _flaw(exact: ExactType, style: str, value: Value) -> str:
    try:
        wire = exact.to_wire(value, style)
    except (ValueError, ArithmeticError):
        return "is empty" if value == "" else f"is not one of the {exact.noun}"
    if exact.wire is int and not _LOW <= wire <= _HIGH:
        return "needs more than 64 bits"
    return f"has {exact.flaw(value, style)}"


def _as_enum(values: Sequence[str]) -> Fit | Miss | None:
    counts = Counter(values)
    recurs = len(values) >= max(_FEWEST_FOR_AN_ENUM, _USES_OF_A_WORD * len(counts))
    if not (recurs and 1 < len(counts) <= _MOST_WORDS and all(map(_WORD.fullmatch, counts))):
        return None
    seen = f"{counted(len(counts), 'word')} in {len(values):,} values"
    # A Counter keeps the order in which it met them.
    newest = list(counts)[-1]
    if (place := values.index(newest) + 1) * 2 > len(values):
        return Miss("enum", f"{seen}, and still growing: value {place:,} is new.", show(newest))
    if rare := [word for word, count in counts.items() if count == 1]:
        return Miss("enum", f"{seen}. One seen only once suggests more to come.", show(rare[0]))
    numbers = {word: number for number, (word, _) in enumerate(counts.most_common())}
    return Fit("enum", numbers, f"{seen}, and no new one after the first {place:,}.")
