"""Reads uploaded Avro data, which may be damaged or far larger than its bytes suggest."""

from io import BytesIO

from payloadbench.formats.allowance import Allowance
from payloadbench.formats.avro.coder import AvroCoder, Datums
from payloadbench.formats.base import Decoded, Schema
from payloadbench.limits import Limits
from payloadbench.model.documents import levels
from payloadbench.model.rendering import render
from payloadbench.model.types import Value

# What fastavro raises on bytes that are not of the schema.
MALFORMED = (EOFError, IndexError, ValueError, OverflowError, TypeError)


class Collector:
    """Gathers one payload's messages, holding them to the limits as they come."""

    def __init__(self, name: str, schema: Schema, limits: Limits) -> None:
        self._name, self._schema, self._limits = name, schema, limits
        self._spend, free = Allowance(name, limits).spend, Allowance(name, limits).spend
        self._datums = Datums(schema, on_free_value=lambda: free(1, 0))
        self._size = 0
        self.messages: list[Value] = []

    def read(self, data: bytes, count: int) -> None:
        """Read exactly `count` messages from exactly `data`, or raise one of MALFORMED."""
        stream = BytesIO(data)
        self.read_from(stream, count)
        if stream.tell() != len(data):
            raise ValueError(f"{len(data) - stream.tell():,} bytes are left over")

    def read_from(self, stream: BytesIO, count: int) -> None:
        self._spend(count, 0)
        start = stream.tell()
        try:
            for _ in range(count):
                self.messages.append(self._datums.read(stream))
                self._spend(sum(map(len, levels(self.messages[-1:]))) - 1, 0)
        except RecursionError:
            raise self._limits.refusal("max_depth", f"The nesting in {self._name}") from None
        self._size += stream.tell() - start

    def decoded(self, notes: list[str]) -> Decoded:
        coder = AvroCoder(self._schema)
        encoded = coder.encode(self.messages)
        size = sum(map(len, encoded))
        if size != self._size:
            notes = [
                *notes,
                f"The messages in {self._name} take {self._size:,} bytes as uploaded and {size:,} "
                "when encoded again with the schema, which is what is measured.",
            ]
        # A document does not always tell which branch of a union it was written with.
        return Decoded("avro", render(self._schema.model, self.messages, coder), encoded, {}, notes)
