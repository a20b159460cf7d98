"""Scales one list of a payload to any number of items."""

import re
from collections.abc import Callable

from payloadbench.formats.json import dump
from payloadbench.limits import Limits
from payloadbench.model.documents import survey
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Document
from payloadbench.payloads.payload import Payload
from payloadbench.prepare.sweeps.lists import Location, items_at, steps_of, with_items
from payloadbench.prepare.sweeps.synthesis import synthesiser

# Raises `MismatchError` for documents that an uploaded schema would refuse.
Check = Callable[[list[Document]], None]

_PROBE = 300
_ATTEMPTS = 60
_LAST_STEP = re.compile(r"(?:\.[^.\[]*|\[[^\[]*)$")


class Scaler:
    """With no location, the list is the payload's messages."""

    def __init__(self, payload: Payload, location: Location | None) -> None:
        self.payload = payload
        self.location = location
        self.lists: list[list[Document] | None] = [payload.documents]
        if location is not None:
            self.lists = [items_at(document, location) for document in payload.documents]
        self.real = [item for items in self.lists for item in items or ()]
        self.shortest = min(len(items) for items in self.lists if items is not None)
        self.grown = self.lists

    def check_size(self, count: int, limits: Limits) -> None:
        added = sum(max(count - len(items), 0) for items in self.lists if items is not None)
        if not added:
            return
        sample = self.real[:1_000]
        what = f"{self.payload.name} at {count:,} items"
        values = self.payload.survey.values + added * survey(sample).values // len(sample)
        limits.check("max_values", values, f"The number of values in {what}")
        # As compact JSON, in which the sample's commas and one bracket make a comma for each item.
        size = sum(len(dump(document)) for document in self.payload.documents)
        size += added * (len(dump(sample)) - 1) // len(sample)
        limits.check("max_payload_bytes", size, f"The size of {what}")

    def grow(self, count: int, check: Check) -> None:
        """Adds synthetic items up to `count`. Where a schema refuses them, real values stay."""
        if count <= self.shortest:
            return
        kept: set[str] = set()
        for target in (min(count, self.shortest + _PROBE), count):
            for attempt in range(_ATTEMPTS + 1):
                draw = synthesiser(self.real, kept if attempt < _ATTEMPTS else {""})
                self.grown = [
                    None if items is None else items + [draw() for _ in range(target - len(items))]
                    for items in self.lists
                ]
                try:
                    check(self.at(target))
                    break
                except MismatchError as error:
                    kept.add(self._to_keep(error, kept))

    def _to_keep(self, error: MismatchError, kept: set[str]) -> str:
        steps = error.steps.removeprefix(steps_of(self.location or ()))
        steps = re.sub(r"\[\d+\]", "[]", steps)
        steps = steps if self.location is None else steps.removeprefix("[]")
        # The same failure again lies between values, as between a union and its tag.
        while steps and steps in kept:
            steps = _LAST_STEP.sub("", steps)
        return steps

    def at(self, count: int) -> list[Document]:
        if self.location is None:
            return (self.grown[0] or [])[:count]
        return [
            document if items is None else with_items(document, self.location, items[:count])
            for document, items in zip(self.payload.documents, self.grown, strict=True)
        ]
