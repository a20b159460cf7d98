"""FlatBuffers, read with the checks of a verifier."""

from typing import Self

from msgspec.structs import replace

from payloadbench.errors import LimitError
from payloadbench.evolution.versions.base import UnreadableError, Version, all_optional, with_fields
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.decoder import Decoder
from payloadbench.formats.flatbuffers.encoder import Encoder
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.formats.flatbuffers.reflection import reflect
from payloadbench.formats.flatbuffers.wire import Inlines, default_of
from payloadbench.limits import Limits
from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.embedded import embedded_record
from payloadbench.model.types import Definition, Field, Record, Ref, Scalar, Type, Value


class FlatBuffersVersion(Version):
    number_word = "slot"
    a_place = "a slot"
    unretired = "it is not kept as deprecated"

    def __init__(self, schema: Schema) -> None:
        assert isinstance(schema.model.root, Ref)
        self._root = schema.model.root.name
        self._nested = {
            (record.name, field.name): schema.model.record(inner)
            for record in schema.model.definitions.values()
            if isinstance(record, Record)
            for field in record.fields
            if (inner := embedded_record(field.type)) and inner != DYNAMIC
        }
        self.model = with_fields(schema.model, _unnested)
        self._deprecated = {
            (table["name"], field.get("id", 0))
            for table in reflect(schema.compiled)["objects"]
            for field in table["fields"]
            if field.get("deprecated")
        }
        self._layout = Layout.of(schema)
        self._inlines = Inlines(self.model, self._layout.structs)
        self._encoder = Encoder(self.model, self._layout)
        self._limits = Limits()
        self._allowance = Allowance()
        lenient = with_fields(self.model, all_optional)
        self._decoder = Decoder(lenient, self._layout.structs, self._allowance)

    def read(self, writer: Self, message: bytes, root: str | None = None) -> Value:
        # A number that is taken for an offset can lead anywhere, any number of times.
        self._allowance.renew(None if writer is self else self._limits)
        try:
            return self._decoder.decode(message, root or self._root)
        except (MalformedError, LimitError, RecursionError) as error:
            reason = error if isinstance(error, MalformedError) else "its offsets never end"
            raise UnreadableError(str(reason)) from None

    def read_part(self, writer: Self, sent: Record, expected: Record, value: Value) -> Value:
        # In a whole message more follows, so that to read too far is seldom noticed.
        message = writer._encoder.encode(value, sent.name, b"") + bytes(64)
        return self.read(writer, message, expected.name)

    def is_table(self, record: Record) -> bool:
        return record.layout not in ("union", "choice") and record.name not in self._layout.structs

    def requires(self, record: Record, field: Field) -> bool:
        return field.presence == "required" and default_of(self.model, field) is None

    def unset(self, record: Record, field: Field) -> Value:
        return default_of(self.model, field)

    def retires(self, definition: Definition, number: int) -> bool:
        return (definition.name, number) in self._deprecated

    def refusal(self, writer: Self) -> str | None:
        wanted, given = self._layout.identifier.decode(), writer._layout.identifier.decode()
        if wanted and wanted != given:
            return f"the file identifier is {given or 'missing'}, and a verifier wants {wanted}"
        return None

    def width(self, type_: Type) -> int | None:
        inline = self._inlines.of(type_)
        return inline.size if inline else None

    def nested(self, record: Record, field: Field) -> Record | None:
        return self._nested.get((record.name, field.name))


def _unnested(record: Record) -> list[Field]:
    return [
        replace(field, type=Scalar("bytes")) if embedded_record(field.type) else field
        for field in record.fields
    ]
