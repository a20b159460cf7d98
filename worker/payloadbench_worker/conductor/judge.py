"""Decides from a runner's evidence whether a codec may be timed, and whether it is lossy."""

from collections import Counter
from functools import cached_property

import msgpack

from payloadbench.compression import COMPRESSORS
from payloadbench.formats.base import Coder
from payloadbench.formats.registry import FORMATS
from payloadbench.model.numbers import has_more_digits
from payloadbench.model.types import Value
from payloadbench.results import Change
from payloadbench_worker.conductor.differences import differences
from payloadbench_worker.conductor.leaves import (
    Leaves,
    leaves_of,
    leaves_visited,
    schema_words,
    to_be_read,
    unmatched,
)
from payloadbench_worker.conductor.places import as_changes, places_of
from payloadbench_worker.conductor.plan import Case
from payloadbench_worker.conductor.process import RunnerError
from payloadbench_worker.conductor.runner_pb2 import Evidence
from payloadbench_worker.runtimes.base import Codec

LARGEST_EXACT_DOUBLE = 2**53


class Judge:
    """Serves all the codecs of one case."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._messages = case.bundle.messages

    def losses(self, codec: Codec, evidence: Evidence) -> list[str]:
        """Warnings for values that the codec changed. They quote nothing, since shares show them.

        Raises `RunnerError` if it left work undone, which would make its times look too good.
        """
        encoded = list(evidence.encoded)
        if len(encoded) != len(self._messages):
            raise RunnerError(f"wrote {len(encoded):,} of {len(self._messages):,} messages")
        if codec.compression:
            self._check_compression(codec.compression, encoded, list(evidence.decompressed))
            return []
        if self.case.is_partial:
            self._check_nothing_else_was_read(evidence)
            return list(filter(None, [self._reading(evidence)]))
        return [loss for loss in (self._reading(evidence), self._writing(encoded)) if loss]

    def changes(self, evidence: Evidence) -> list[Change]:
        """Where the values are that a lossy codec changed, in reading or in writing."""
        given, reference = places_of(self.case, self._values), places_of(self.case, self._reference)
        missing, _ = self._unread(evidence)
        unread = Counter({at: min(n, missing[at[1]]) for at, n in reference.items()})
        if self.case.is_partial:
            return as_changes(+unread)
        written = places_of(self.case, self._coder.decode(list(evidence.encoded)))
        # It may match what it was given, or what the format makes of that.
        unwritten = reference - written if given - written else Counter()
        return as_changes(unread | unwritten)

    def _check_compression(self, name: str, packed: list[bytes], unpacked: list[bytes]) -> None:
        try:
            ours = list(map(COMPRESSORS[name].decompressor(), packed))
        except Exception as error:
            raise RunnerError(f"wrote bytes that are not {name}: {error}") from error
        if not ours == unpacked == self._messages:
            raise RunnerError("did not give back the bytes that it compressed")

    def _check_nothing_else_was_read(self, evidence: Evidence) -> None:
        _, extra = self._unread(evidence)
        if others := extra.keys() - schema_words(self.case.schema.model):
            others &= leaves_of(self._values).keys()
        if others:
            raise RunnerError(f"read {_counted(len(others))} that it was not asked for")

    def _writing(self, encoded: list[bytes]) -> str | None:
        if encoded == self._messages:
            return None
        try:
            written = self._coder.decode(encoded)
        except Exception as error:
            raise RunnerError(f"wrote bytes that cannot be decoded: {error}") from error
        # It may match what it was given, or what the format makes of that.
        found = differences(self._values, written) and differences(self._reference, written)
        if lost := found["lost"]:
            raise RunnerError(f"left {_counted(lost)} out of what it wrote")
        if not found:
            return None
        verb = "changed" if found["changed"] else "rounded"
        return f"Lossy: the library {verb} {_counted(found.total())} when writing."

    def _unread(self, evidence: Evidence) -> tuple[Leaves, Leaves]:
        visited, model = leaves_visited(evidence), self.case.schema.model
        missing, extra = unmatched(self._leaves, visited, model)
        if missing:
            # What the format itself changes, such as a float32's digits, is not the codec's doing.
            missing, extra = unmatched(self._leaves_in(self._reference), visited, model)
        return missing, extra

    def _reading(self, evidence: Evidence) -> str | None:
        missing, extra = self._unread(evidence)
        if not missing:
            return None
        count = missing.total()
        # Zeros and empty strings are how absent fields read, so they stand in for nothing.
        if count > extra.total() - extra[0] - extra[""] - extra[b""]:
            raise RunnerError(f"did not read {_counted(count)} of the message")
        if all(isinstance(leaf, int) and abs(leaf) > LARGEST_EXACT_DOUBLE for leaf in missing):
            return (
                f"Lossy: the library rounded {_counted(count)} when reading, because it holds "
                "large integers as doubles."
            )
        if all(map(has_more_digits, missing)):
            return (
                f"Lossy: the library rounded {_counted(count)} when reading, because it holds "
                "numbers as doubles."
            )
        return f"Lossy: the library changed {_counted(count)} when reading."

    @cached_property
    def _coder(self) -> Coder:
        return FORMATS[self.case.bundle.format].coder(self.case.schema)

    @cached_property
    def _reference(self) -> list[Value]:
        """The bundle's values as the format gives them back, with its own spelling of defaults."""
        return self._coder.decode(self._messages)

    @cached_property
    def _values(self) -> list[Value]:
        values: list[Value] = msgpack.unpackb(self.case.bundle.values, strict_map_key=False)
        return values

    @cached_property
    def _leaves(self) -> Leaves:
        leaves = self._leaves_in(self._values)
        # A bundle holds a number of more digits as a double, which would hide its rounding.
        is_wide = any(isinstance(leaf, float) and abs(leaf) >= 2**63 for leaf in leaves)
        if is_wide or self.case.schema.has_numbers:
            return self._leaves_in(self._reference)
        return leaves

    def _leaves_in(self, values: list[Value]) -> Leaves:
        is_document = FORMATS[self.case.bundle.format].language is None
        return leaves_of(to_be_read(self.case.schema.model, values, is_document))


def _counted(count: int) -> str:
    return f"{count:,} value" + "s" * (count != 1)
