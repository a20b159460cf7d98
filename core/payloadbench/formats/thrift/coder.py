"""The reference Thrift coder, for either protocol."""

from collections.abc import Sequence

from payloadbench.errors import UnsupportedError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.decoder import Decoder
from payloadbench.formats.thrift.encoder import Encoder
from payloadbench.formats.thrift.protocol import Protocol
from payloadbench.model.types import Ref, Value


class ThriftCoder:
    def __init__(self, protocol: Protocol, schema: Schema) -> None:
        assert isinstance(schema.model.root, Ref)
        self.root = schema.model.root.name
        self._encoder = Encoder(schema.model, protocol)
        self._decoder = Decoder(schema.model, protocol, Allowance())

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        return [self._encoder.encode(value, root or self.root) for value in values]

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        root = root or self.root
        try:
            return [self._decoder.decode(message, 0, root)[0] for message in messages]
        except MalformedError as error:
            raise UnsupportedError(f"The bytes are not a {root}: {error}.") from None
