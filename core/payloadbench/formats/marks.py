"""What an upload holds besides its documents: tags, extension types and keys that are not text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, TypeAlias

from payloadbench.model.changes import Changes, merge
from payloadbench.model.map_keys import keys_are_data
from payloadbench.model.paths import key_step
from payloadbench.model.types import Document

Slot: TypeAlias = str | int


@dataclass(eq=False)
class Marks:
    """Runs beside a document, wherever there is something to keep at or below a value."""

    plain: Document
    # The value as it was uploaded, where that can stand alone.
    raw: bytes | memoryview | None = None
    # CBOR's tags, outermost first; MessagePack's extension type; an XML element's name.
    tags: tuple[Slot, ...] = ()
    inner: dict[Slot, "Marks"] = field(default_factory=dict)
    # The keys that were not plain text, by the text that stands for them.
    keys: dict[str, "Marks"] = field(default_factory=dict)
    # What only the uploaded bytes hold, such as "extension type 5".
    lost: str = ""

    @classmethod
    def of_messages(
        cls, documents: list[Document], marks: Iterable["Marks | None"]
    ) -> "Marks | None":
        inner: dict[Slot, Marks] = {index: each for index, each in enumerate(marks) if each}
        return cls(documents, inner=inner) if inner else None

    def at(self, slot: Slot) -> "Marks | None":
        """An item or entry that a sweep made up is marked as the real ones are."""
        if slot in self.inner:
            return self.inner[slot]
        if isinstance(slot, int):
            return self._usual if type(self.plain) is list and slot >= len(self.plain) else None
        return self._usual if self._is_map and slot not in self.plain else None

    @cached_property
    def _is_map(self) -> bool:
        return type(self.plain) is dict and keys_are_data([self.plain], "")

    @cached_property
    def _usual(self) -> "Marks | None":
        return _merged(list(self.inner.values())) if self.inner else None

    @cached_property
    def losses(self) -> Changes:
        lost = self.lost or next((key.lost for key in self.keys.values() if key.lost), "")
        changes: Changes = {("", "dropped"): (1, lost)} if lost else None
        for slot, marks in self.inner.items():
            if found := marks.losses:
                step = "[]" if isinstance(slot, int) else ".*" if self._is_map else key_step(slot)
                changes = merge(changes, step, found)
        return changes


def _merged(group: Sequence[Marks]) -> Marks:
    first = group[0]
    below: Mapping[Slot, list[Marks]] = defaultdict(list)
    for marks in group:
        for slot, inner in marks.inner.items() if type(marks.plain) is type(first.plain) else ():
            below[slot].append(inner)
    inner_marks = {slot: _merged(found) for slot, found in below.items()}
    keys = {text: key for marks in group for text, key in marks.keys.items()}
    return Marks(first.plain, None, first.tags, inner_marks, keys)


class Keeper(Protocol):
    """Writes a format's messages with an upload's marks."""

    def keeps(self, format_: str | None) -> bool:
        """Whether it has any use for the marks of an upload in that format."""

    def write(self, value: Document, marks: Marks | None, own: bool) -> bytes:
        """`own` is false for marks from another format, of which it keeps what it can."""

    def read_back(self, message: bytes, sent: Document) -> Document: ...
