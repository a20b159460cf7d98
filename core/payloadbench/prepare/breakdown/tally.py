"""Counts of bytes by path."""

from collections import Counter

from payloadbench.model.paths import path_of
from payloadbench.results import FieldBytes

_MOST_ROWS = 2_000


class Tally:
    def __init__(self) -> None:
        self.keys: Counter[str] = Counter()
        self.values: Counter[str] = Counter()

    def rows(self) -> list[FieldBytes]:
        """The largest first."""
        rows = [
            FieldBytes(
                path=path_of(steps), key_bytes=self.keys[steps], value_bytes=self.values[steps]
            )
            for steps, _ in (self.keys + self.values).most_common()
        ]
        rest = rows[_MOST_ROWS:]
        if rest:
            rows[_MOST_ROWS:] = [
                FieldBytes(
                    path="(other fields)",
                    key_bytes=sum(row.key_bytes for row in rest),
                    value_bytes=sum(row.value_bytes for row in rest),
                )
            ]
        return rows
