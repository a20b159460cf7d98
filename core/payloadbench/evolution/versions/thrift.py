"""Thrift. Its two protocols share their ids and types, so the compact one stands for both."""

from typing import Self

from payloadbench.evolution.versions.base import UnreadableError, Version, all_optional, with_fields
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.compact import Compact
from payloadbench.formats.thrift.decoder import Decoder
from payloadbench.formats.thrift.encoder import Encoder
from payloadbench.formats.thrift.wire import ENTRY_PREFIX, wire_of
from payloadbench.model.types import Definition, Field, Record, Ref, Scalar, Value


class ThriftVersion(Version):
    number_word = "id"
    a_place = "an id"

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        assert isinstance(self.model.root, Ref)
        self._root = self.model.root.name
        lenient = with_fields(self.model, all_optional)
        self._encoder = Encoder(lenient, Compact())
        self._decoder = Decoder(lenient, Compact(), Allowance(), skips_other_types=True)

    def read(self, writer: Self, message: bytes, root: str | None = None) -> Value:
        try:
            return self._decoder.decode(message, 0, root or self._root)[0]
        except MalformedError as error:
            raise UnreadableError(str(error)) from None

    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        return self.read(writer, writer._encoder.encode(value, sent.name), expected.name)

    def is_table(self, record: Record) -> bool:
        return not record.name.startswith(ENTRY_PREFIX)

    def requires(self, record: Record, field: Field) -> bool:
        # "implicit" is a required field with a default.
        return field.presence != "optional"

    def retires(self, definition: Definition, number: int) -> bool:
        """Nothing can be reserved. Readers skip a field, but a value has to be something."""
        return isinstance(definition, Record) and definition.layout not in ("union", "choice")

    def scalar_name(self, scalar: Scalar) -> str:
        return "string" if scalar.kind == "string" else wire_of(self.model, scalar)
