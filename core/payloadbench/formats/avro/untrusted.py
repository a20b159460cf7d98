"""Reads uploaded Avro data, which may be damaged or far larger than its bytes suggest."""

from io import BytesIO

from payloadbench.formats.avro.coder import AvroCoder, Datums
from payloadbench.formats.base import Decoded, Schema
from payloadbench.limits import Limits
from payloadbench.model.rendering import render
from payloadbench.model.types import Value

# What fastavro raises on bytes that are not of the schema.
MALFORMED = (EOFError, IndexError, ValueError, OverflowError, TypeError)


class Collector:
    """Gathers one payload's messages, holding them to the limits as they come."""

    def __init__(self, name: str, schema: Schema, limits: Limits) -> None:
        self._name, self._schema, self._limits = name, schema, limits
        self._datums = Datums(schema, on_free_value=self._free_value)
        self._free_values = self._values = self._size = 0
        self.messages: list[Value] = []

    def read(self, data: bytes, count: int) -> None:
        """Read exactly `count` messages from exactly `data`, or raise one of MALFORMED."""
        self._limits.check("max_values", self._values + count, self._what("number of values"))
        stream = BytesIO(data)
        try:
            for _ in range(count):
                self.messages.append(self._datums.read(stream))
                self._count(self.messages[-1])
        except RecursionError:
            raise self._limits.refusal("max_depth", self._what("nesting")) from None
        if stream.tell() != len(data):
            raise ValueError(f"{len(data) - stream.tell():,} bytes are left over")
        self._size += len(data)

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

    def _what(self, quantity: str) -> str:
        return f"The {quantity} in {self._name}"

    def _free_value(self) -> None:
        self._free_values += 1
        if self._free_values > self._limits.max_values:
            raise self._limits.refusal("max_values", self._what("number of values"))

    def _count(self, message: Value) -> None:
        level = [message]
        while level:
            self._values += len(level)
            if self._values > self._limits.max_values:
                raise self._limits.refusal("max_values", self._what("number of values"))
            below: list[Value] = []
            for value in level:
                if type(value) is dict:
                    below += value.values()
                elif type(value) is list:
                    below += value
            level = below
