"""Finds the structs in captured traffic: inside frames, and inside a service's calls or replies."""

import struct
from collections import defaultdict

from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.thrift.decoder import Decoder
from payloadbench.formats.thrift.protocol import Protocol

_FRAME_HEADER = 4


def unframed(content: bytes) -> bytes | None:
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


def arguments(content: bytes, protocol: Protocol, decoder: Decoder) -> list[bytes]:
    """The structs of each argument or result, in a row, with the largest argument first.

    There are none unless the whole payload is calls and replies.
    """
    found: dict[tuple[bytes, int], bytearray] = defaultdict(bytearray)
    at = 0
    try:
        while at < len(content):
            method, at = protocol.read_envelope(content, at)
            number = 0
            while content[at]:
                number, wire, _, start = protocol.read_field(content, at, number)
                at = start if wire == "bool" else decoder.skip(wire, content, start)
                if wire in ("list", "set"):
                    item, count, start = protocol.read_list(content, start)
                    wire = protocol.wire(item) if count else wire
                if wire == "struct":
                    found[method, number] += content[start:at]
            at += 1
    except (MalformedError, struct.error, IndexError):
        return []
    return sorted(map(bytes, found.values()), key=len, reverse=True)
