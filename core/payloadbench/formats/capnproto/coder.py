"""The reference Cap'n Proto coders."""

from collections.abc import Sequence

from payloadbench.errors import UnsupportedError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.decoder import Decoder
from payloadbench.formats.capnproto.encoder import Encoder
from payloadbench.formats.capnproto.framing import packed_messages
from payloadbench.formats.capnproto.mirror import mirror
from payloadbench.formats.capnproto.packing import pack
from payloadbench.model.types import Ref, Value


class CapnProtoCoder:
    def __init__(self, schema: Schema) -> None:
        assert isinstance(schema.model.root, Ref)
        self.root = schema.model.root.name
        self.layout = mirror(schema.compiled).layout
        self._encoder = Encoder(schema.model, self.layout)
        self._decoder = Decoder(schema.model, self.layout, Allowance())

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        return [self._encoder.encode(value, root or self.root) for value in values]

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        root = root or self.root
        try:
            return [self._decoder.decode(self._plain(message), root) for message in messages]
        except MalformedError as error:
            raise UnsupportedError(f"The bytes are not a {root}: {error}.") from None

    def _plain(self, message: bytes) -> bytes:
        return message


class PackedCoder(CapnProtoCoder):
    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        return pack(super().encode(values, root))

    def _plain(self, message: bytes) -> bytes:
        return b"".join(plain for _, plain in packed_messages(message, Allowance()))
