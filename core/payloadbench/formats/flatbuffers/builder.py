"""Lays out one FlatBuffer from back to front, in the order that flatc uses.

The `flatbuffers` package's builder costs several calls for each field. Here a table's layout is
worked out once for each set of present fields, and the table is then written in one step.
Positions count from the buffer's end.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from payloadbench.errors import UnsupportedError

_U32 = struct.Struct("<I").pack
_MAX_BUFFER = 2**31 - 1
_MAX_TABLE = 2**16 - 1


@dataclass(frozen=True, eq=False)
class Slot:
    """A table's field. Its cell is packed bytes if it is inline, and otherwise a position."""

    number: int
    size: int = 4
    alignment: int = 4
    inline: bool = False
    # Fields of a higher rank are written first, which keeps padding down.
    rank: int = 4


class Shape:
    """The layout of a table that has these slots and starts at this misalignment."""

    def __init__(self, slots: Sequence[Slot], start: int) -> None:
        order = sorted(range(len(slots)), key=lambda i: (-slots[i].rank, -slots[i].number))
        ends: dict[int, int] = {}
        codes: list[str] = []
        position = start
        for index in order:
            slot = slots[index]
            padding = -position % slot.alignment
            position = ends[index] = position + padding + slot.size
            codes.append(f"{slot.size}s{padding}x" if slot.inline else f"I{padding}x")
        padding = -position % 4
        position += padding + 4
        offsets = [0] * (max((slot.number for slot in slots), default=-1) + 1)
        for index, end in ends.items():
            offsets[slots[index].number] = position - end

        self.size = position - start
        if max(self.size, 4 + 2 * len(offsets)) > _MAX_TABLE:
            raise UnsupportedError("A FlatBuffers table holds at most 64 KiB of fields.")
        self.alignment = max([4, *(slot.alignment for slot in slots)])
        self.vtable = struct.pack(
            f"<{len(offsets) + 2}H", 4 + 2 * len(offsets), self.size, *offsets
        )
        self.pack = struct.Struct(f"<i{padding}x" + "".join(reversed(codes))).pack
        self.order = order[::-1]
        self.references = [(i, ends[i] - start) for i in order if not slots[i].inline]


class Builder:
    """Each method writes one object and returns its position."""

    __slots__ = ("_alignment", "_chunks", "_shared", "_vtables", "size")

    def __init__(self) -> None:
        self.size = 0
        self._alignment = 4
        self._chunks: list[bytes] = []
        self._vtables: dict[bytes, int] = {}
        self._shared: dict[str, int] = {}

    def string(self, text: str) -> int:
        data = text.encode()
        length = len(data)
        # At least one zero, which ends the string.
        zeros = 4 - (self.size + length) % 4
        self._chunks.append(_U32(length) + data + bytes(zeros))
        self.size += 4 + length + zeros
        return self.size

    def shared_string(self, text: str) -> int:
        if text not in self._shared:
            self._shared[text] = self.string(text)
        return self._shared[text]

    def block(self, data: bytes, alignment: int) -> int:
        padding = -(self.size + len(data)) % alignment
        self._chunks += (bytes(padding), data)
        self._alignment = max(self._alignment, alignment)
        self.size += padding + len(data)
        return self.size

    def vector(self, data: bytes, count: int, alignment: int) -> int:
        self.block(data, max(alignment, 4) if data else 4)
        self._chunks.append(_U32(count))
        self.size += 4
        return self.size

    def offsets(self, targets: Sequence[int]) -> int:
        """A vector of objects. The target 0 stands for a union's NONE."""
        count = len(targets)
        first = self.size + -self.size % 4 + 4 * count
        relative = [target and first - 4 * i - target for i, target in enumerate(targets)]
        return self.vector(struct.pack(f"<{count}I", *relative), count, 4)

    def table(self, shape: Shape, cells: list[bytes | int]) -> int:
        start = self.size
        for index, end in shape.references:
            cells[index] = start + end - cells[index]  # type: ignore[operator]
        position = self.size = start + shape.size
        vtable = self._vtables.get(shape.vtable)
        is_new = vtable is None
        if vtable is None:
            vtable = self.size = self._vtables[shape.vtable] = position + len(shape.vtable)
        self._chunks.append(shape.pack(vtable - position, *[cells[i] for i in shape.order]))
        if is_new:
            self._chunks.append(shape.vtable)
        if shape.alignment > self._alignment:
            self._alignment = shape.alignment
        return position

    def finish(self, root: int, identifier: bytes) -> bytes:
        header = 4 + len(identifier)
        padding = -(self.size + header) % self._alignment
        total = self.size + padding + header
        if total > _MAX_BUFFER:
            raise UnsupportedError("A FlatBuffer holds at most 2 GiB.")
        self._chunks.append(_U32(total - root) + identifier + bytes(padding))
        return b"".join(reversed(self._chunks))
