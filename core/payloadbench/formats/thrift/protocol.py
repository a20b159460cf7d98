"""What differs between Thrift's protocols."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable

from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.thrift.wire import Wire
from payloadbench.model.types import Value

Pack = Callable[[Value], bytes]
# Reads at a position, and returns the value and the position after it.
Read = Callable[[bytes, int], tuple[Value, int]]


class Protocol(ABC):
    format: str
    label: str
    # The number that stands for each wire type.
    codes: dict[Wire, int]
    wires: dict[int, Wire]
    # For bool, the integers and double. "size" is the length before a string.
    packers: dict[str, Pack]
    readers: dict[str, Read]

    @abstractmethod
    def field_header(self, previous: int, number: int, wire: Wire) -> bytes: ...

    @abstractmethod
    def bool_field(self, previous: int, number: int, value: bool) -> bytes: ...

    @abstractmethod
    def list_header(self, item: Wire, count: int) -> bytes: ...

    @abstractmethod
    def map_header(self, key: Wire, value: Wire, count: int) -> bytes: ...

    @abstractmethod
    def read_field(self, data: bytes, at: int, previous: int) -> tuple[int, Wire, bool | None, int]:
        """A field's id and type, the value if it is a bool, and the next position."""

    @abstractmethod
    def read_list(self, data: bytes, at: int) -> tuple[int, int, int]:
        """The items' code, their count, and the next position."""

    @abstractmethod
    def read_map(self, data: bytes, at: int) -> tuple[int, int, int, int]:
        """The keys' code, the values' code, their count, and the next position."""

    @abstractmethod
    def read_envelope(self, data: bytes, at: int) -> tuple[bytes, int]:
        """The method that a call or reply is for, and the position of its arguments."""

    def wire(self, code: int) -> Wire:
        try:
            return self.wires[code]
        except KeyError:
            raise MalformedError(f"{code} is not the number of a type") from None


def fixed_reader(layout: str) -> Read:
    unpack, size = struct.Struct(layout).unpack_from, struct.calcsize(layout)
    return lambda data, at: (unpack(data, at)[0], at + size)
