"""Keeps a binary decoder within the limits while it reads, before the memory is spent."""

import sys

from payloadbench.limits import LimitName, Limits

# A level of a document can take a wrapper, a union and its branch in a derived schema. The
# document's own depth is checked once it has been read.
_RECORDS_PER_LEVEL = 3


class MalformedError(Exception):
    """The bytes are not a message of the schema. The text completes "... because"."""


class Allowance:
    """What one payload may still hold. Without limits, for our own encodings, it is endless."""

    __slots__ = ("_bytes", "_limits", "_name", "_values", "depth")

    def __init__(self, name: str = "", limits: Limits | None = None) -> None:
        self._name = name
        self.renew(limits)

    def renew(self, limits: Limits | None) -> None:
        self._limits = limits
        self._values = limits.max_values if limits else sys.maxsize
        self._bytes = limits.max_payload_bytes if limits else sys.maxsize
        # The levels that are left. Whoever calls `enter` adds one on leaving.
        self.depth = limits.max_depth * _RECORDS_PER_LEVEL if limits else sys.maxsize

    @property
    def is_limited(self) -> bool:
        return self._limits is not None

    def enter(self, values: int) -> None:
        self.depth -= 1
        self._values -= values
        if self.depth < 0:
            self._refuse("max_depth", "The nesting of")
        if self._values < 0:
            self._refuse("max_values", "The number of values in")

    def spend(self, values: int, size: int) -> None:
        self._values -= values
        self._bytes -= size
        if self._values < 0:
            self._refuse("max_values", "The number of values in")
        if self._bytes < 0:
            self._refuse("max_payload_bytes", "The expanded size of")

    def _refuse(self, limit: LimitName, what: str) -> None:
        assert self._limits is not None
        raise self._limits.refusal(limit, f"{what} {self._name}")
