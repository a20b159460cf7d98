"""Reads payloads that are Thrift structs, in whichever protocol they turn out to be."""

from dataclasses import dataclass

from payloadbench.errors import InputError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.thrift.binary import Binary
from payloadbench.formats.thrift.coder import ThriftCoder
from payloadbench.formats.thrift.compact import Compact
from payloadbench.formats.thrift.decoder import Decoder
from payloadbench.formats.thrift.protocol import Protocol
from payloadbench.limits import Limits
from payloadbench.model.rendering import render
from payloadbench.model.types import Ref, Value

_FRAME_HEADER = 4
# How a call or a reply starts in the binary and the compact protocol.
_ENVELOPES = (b"\x80\x01\x00", b"\x82\x21", b"\x82\x41", b"\x82\x81")


@dataclass
class _Reading:
    protocol: Protocol
    values: list[Value]
    messages: list[bytes]
    unknown: dict[str, int]


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    assert isinstance(schema.model.root, Ref)
    root = schema.model.root.name
    notes = []
    if unframed := _unframed(content):
        content = unframed
        notes.append(f"The frame headers in {name} are not counted.")
    readings, faults = [], []
    for protocol in _likeliest_first(content):
        decoder = Decoder(schema.model, protocol, Allowance(name, limits))
        try:
            readings.append(_read(decoder, protocol, content, root))
        except MalformedError as error:
            faults.append(f"As {protocol.label}, {error}.")
        else:
            if not decoder.unknown:
                break
    if not readings:
        if content.startswith(_ENVELOPES):
            faults = ["It starts like a service's call or reply. Upload the struct inside it."]
        raise InputError(
            "Not Thrift of this schema",
            " ".join([f"{name} cannot be read as a Thrift {root}.", *faults]),
            file=name,
        )
    best = min(readings, key=lambda reading: sum(reading.unknown.values()))
    documents = render(schema.model, best.values, ThriftCoder(best.protocol, schema))
    encoded = best.messages if best.unknown else None
    return Decoded(best.protocol.format, documents, encoded, best.unknown, notes)


def _likeliest_first(content: bytes) -> tuple[Protocol, Protocol]:
    # In the binary protocol a type number comes first, and then an id's high byte.
    looks_binary = content[:1] <= b"\x10" and content[1:2] in (b"\0", b"\xff")
    return (Binary(), Compact()) if looks_binary else (Compact(), Binary())


def _read(decoder: Decoder, protocol: Protocol, content: bytes, root: str) -> _Reading:
    values, messages = [], []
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


def _unframed(content: bytes) -> bytes | None:
    """The frames' contents, if the whole payload is in the framed transport."""
    frames = []
    at = 0
    while at < len(content):
        size = int.from_bytes(content[at : at + _FRAME_HEADER], "big")
        at += _FRAME_HEADER + size
        # A struct ends with a zero.
        if not size or at > len(content) or content[at - 1]:
            return None
        frames.append(content[at - size : at])
    return b"".join(frames)
