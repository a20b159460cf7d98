"""The reference FlatBuffers coder."""

from collections.abc import Sequence

from payloadbench.errors import UnsupportedError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.decoder import Decoder
from payloadbench.formats.flatbuffers.encoder import Encoder
from payloadbench.formats.flatbuffers.layout import Layout
from payloadbench.model.types import Ref, Value


class FlatBuffersCoder:
    def __init__(self, schema: Schema) -> None:
        assert isinstance(schema.model.root, Ref)
        self.root = schema.model.root.name
        self.layout = Layout.of(schema)
        self._encoder = Encoder(schema.model, self.layout)
        self._decoder = Decoder(schema.model, self.layout.structs, Allowance())

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        # Like flatc, we give a nested buffer no file identifier.
        identifier = b"" if root else self.layout.identifier
        return [self._encoder.encode(value, root or self.root, identifier) for value in values]

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        root = root or self.root
        try:
            return [self._decoder.decode(message, root) for message in messages]
        except MalformedError as error:
            raise UnsupportedError(f"The bytes are not a {root}: {error}.") from None
