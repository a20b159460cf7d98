"""Counts how what a codec wrote differs from what the reference encoder wrote, both decoded."""

from collections import Counter
from math import isclose, isnan
from typing import Literal

from payloadbench.model.types import Value

Difference = Literal["lost", "rounded", "changed"]
# In a record, these may trade places with an absent field.
_EMPTY: tuple[Value, ...] = (None, [], {})


def differences(expected: Value, actual: Value) -> Counter[Difference]:
    found: Counter[Difference] = Counter()
    pending = [(expected, actual)]
    while pending:
        match pending.pop():
            case (wanted, got) if wanted == got:
                pass
            case (dict() as wanted, dict() as got):
                absent = [wanted[key] for key in wanted.keys() - got if wanted[key] not in _EMPTY]
                # flatc's builders take -0.0 for the default, so it is read as 0.
                found.update("changed" if repr(each) == "-0.0" else "lost" for each in absent)
                # A default that is written out is the same value.
                found["changed"] += sum(bool(got[key]) for key in got.keys() - wanted)
                pending += [(wanted[key], got[key]) for key in wanted.keys() & got]
            case (list() as wanted, list() as got):
                found["lost"] += max(0, len(wanted) - len(got))
                found["changed"] += max(0, len(got) - len(wanted))
                pending += zip(wanted, got, strict=False)
            case (float() as wanted, int() | float() as got) if _same_double(wanted, got):
                pass
            case (wanted, got):
                found["rounded" if is_rounding(wanted, got) else "changed"] += 1
    return +found


def is_rounding(wanted: object, got: object) -> bool:
    return (
        isinstance(wanted, int | float)
        and isinstance(got, int | float)
        and isclose(wanted, got, rel_tol=1e-6)
    )


def _same_double(wanted: float, got: float) -> bool:
    return wanted == float(got) or (isnan(wanted) and isnan(got))
