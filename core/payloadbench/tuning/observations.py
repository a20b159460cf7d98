"""Fields that might not need sending at all."""

from collections.abc import Iterable, Iterator
from itertools import islice

from payloadbench.model.types import Model, Scalar
from payloadbench.tuning.columns import Column
from payloadbench.tuning.types import Observation

# Fewer values agree by chance.
_FEWEST = 20
_MOST_OF_A_KIND = 50


def observe(model: Model, columns: Iterable[Column]) -> list[Observation]:
    found = list(_observed(model, columns))
    return [
        each
        for kind in ("repeats", "constant", "never_set")
        for each in islice((each for each in found if each.kind == kind), _MOST_OF_A_KIND)
    ]


def _observed(model: Model, columns: Iterable[Column]) -> Iterator[Observation]:
    earlier: dict[tuple[object, ...], str] = {}
    for column in columns:
        field, values, path = column.field, column.values, column.paths[0]
        if column.record.layout not in ("table", "struct"):
            continue
        if all(value in ([], {}) for value in values) and not (values and model.record(field.type)):
            yield Observation(path=path, kind="never_set", text="Never set.")
        is_plain = isinstance(field.type, Scalar) or model.enum(field.type)
        if not (is_plain and column.is_always_set and len(values) >= _FEWEST):
            continue
        if len(set(values)) == 1:
            yield Observation(
                path=path, kind="constant", text=f"The same all {len(values):,} times."
            )
        elif (first := earlier.setdefault((type(values[0]), *values), path)) != path:
            text = f"Equals {first} all {len(values):,} times."
            yield Observation(path=path, kind="repeats", text=text)
