"""Whether a decoded scalar is the value that the document gave, spelling apart."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from payloadbench.model.changes import Changes, changed
from payloadbench.model.exact import is_restored, restore
from payloadbench.model.floats import shortest_float32
from payloadbench.model.logical import Decimal, Exact, Hash, Timestamp
from payloadbench.model.paths import MismatchError
from payloadbench.model.spellings import Meaning, enum_meaning, scalar_meaning
from payloadbench.model.times import offsets
from payloadbench.model.types import Document, Enum, Model, Scalar, Value

Check: TypeAlias = Callable[[Document, Value], Changes]


def same_number(sent: float, got: float) -> bool:
    if sent == got:
        return sent != 0 or math.copysign(1, sent) == math.copysign(1, got)
    return sent != sent and got != got


def check_scalar(scalar: Scalar, model: Model) -> Check:
    if isinstance(scalar.logical, Exact):
        return partial(check_exact, scalar.logical)
    meaning = scalar_meaning(scalar, model)
    is_local = isinstance(scalar.logical, Timestamp) and scalar.logical.local

    def same(sent: Document, got: Value) -> bool:
        if isinstance(scalar.logical, Hash) and type(sent) is str:
            return sent == str(got)
        if is_local and type(sent) is str and any(offsets([sent])):
            return False
        meant = meaning(sent)
        if type(got) is float:
            short = scalar.kind == "float32" and meant != got
            return same_number(meant, shortest_float32(got) if short else got)
        if isinstance(scalar.logical, Decimal):
            return int.from_bytes(meant, signed=True) == int.from_bytes(got, signed=True)
        return bool(meant == got)

    def check(sent: Document, got: Value) -> Changes:
        if sent == got and type(sent) is type(got) and (sent or not isinstance(sent, float)):
            return None
        try:
            return None if same(sent, got) else changed(sent, got)
        except MismatchError:
            return changed(sent, got)

    return check


def check_exact(form: Exact, sent: Document, got: Value) -> Changes:
    """Here the spelling counts too."""
    back = restore(form, got)
    return None if is_restored(sent, back) else changed(sent, back)


def check_enum(enum: Enum) -> Check:
    meaning: Meaning = enum_meaning(enum)
    names = {member.number: member.key for member in enum.members}
    return lambda sent, got: None if meaning(sent) == got else changed(sent, names.get(got, got))
