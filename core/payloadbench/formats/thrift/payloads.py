"""Reads payloads that are Thrift structs, in whichever protocol they turn out to be."""

from dataclasses import dataclass

from payloadbench.errors import InputError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.thrift import transport
from payloadbench.formats.thrift.binary import Binary
from payloadbench.formats.thrift.coder import ThriftCoder
from payloadbench.formats.thrift.compact import Compact
from payloadbench.formats.thrift.decoder import Decoder
from payloadbench.formats.thrift.protocol import Protocol
from payloadbench.limits import Limits
from payloadbench.model.rendering import render
from payloadbench.model.types import Ref, Value


@dataclass
class _Reading:
    protocol: Protocol
    values: list[Value]
    messages: list[bytes]
    unknown: dict[str, int]


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    assert isinstance(schema.model.root, Ref)
    root = schema.model.root.name
    bare = transport.unframed(content) or content
    readings, faults = [], []
    for protocol, structs in _candidates(bare, schema, Allowance(name, limits)):
        decoder = Decoder(schema.model, protocol, Allowance(name, limits))
        try:
            readings.append(_read(decoder, protocol, structs, root))
        except MalformedError as error:
            faults.append(f"As {protocol.label}, {error}.")
        else:
            if not decoder.unknown:
                break
    if not readings:
        raise InputError(
            "Not Thrift of this schema",
            " ".join([f"{name} cannot be read as a Thrift {root}.", *faults[:2]]),
            file=name,
        )
    best = min(readings, key=lambda reading: sum(reading.unknown.values()))
    documents = render(schema.model, best.values, ThriftCoder(best.protocol, schema))
    encoded = best.messages if best.unknown else None
    notes = []
    if sum(map(len, best.messages)) < len(content):
        notes.append(f"{name} is captured traffic. Only the {root} structs in it are measured.")
    return Decoded(best.protocol.format, documents, encoded, best.unknown, notes)


def _candidates(
    content: bytes, schema: Schema, allowance: Allowance
) -> list[tuple[Protocol, bytes]]:
    """What could be a row of the root's structs, the likeliest first."""
    protocols = [Compact(), Binary()]
    for protocol in protocols:
        decoder = Decoder(schema.model, protocol, allowance)
        if arguments := transport.arguments(content, protocol, decoder):
            return [(protocol, structs) for structs in arguments]
    # In the binary protocol a type number comes first, and then an id's high byte.
    if content[:1] <= b"\x10" and content[1:2] in (b"\0", b"\xff"):
        protocols.reverse()
    return [(protocol, content) for protocol in protocols]


def _read(decoder: Decoder, protocol: Protocol, content: bytes, root: str) -> _Reading:
    values: list[Value] = []
    messages = []
    at = 0
    while at < len(content):
        try:
            value, end = decoder.decode(content, at, root)
        except MalformedError as error:
            if not values:
                raise
            raise MalformedError(f"after the struct that ends at byte {at:,}, {error}") from None
        values.append(value)
        messages.append(content[at:end])
        at = end
    # A lone zero is an empty struct. Anything longer must show a sign of this schema.
    if not any(values) and len(content) != 1:
        raise MalformedError("it holds none of that struct's fields")
    return _Reading(protocol, values, messages, dict(decoder.unknown))
