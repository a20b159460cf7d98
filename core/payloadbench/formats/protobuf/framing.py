"""The two usual ways to put several Protobuf messages in one file."""

from payloadbench.formats import expanding
from payloadbench.limits import Limits

_GRPC_HEADER = 5
_GRPC_GZIPPED, _GRPC_WEB_TRAILERS = 0x01, 0x80
_LONGEST_LENGTH = 5


def grpc_frames(name: str, content: bytes, limits: Limits) -> list[bytes] | None:
    """The messages of a gRPC body, or None if the frames do not add up to the content."""
    frames = []
    position = 0
    while position < len(content):
        flag, start = content[position], position + _GRPC_HEADER
        position = start + int.from_bytes(content[position + 1 : start])
        if flag not in (0, _GRPC_GZIPPED, _GRPC_WEB_TRAILERS) or position > len(content):
            return None
        if flag != _GRPC_WEB_TRAILERS:
            frames.append((flag, content[start:position]))
            limits.check("max_values", len(frames), f"The number of messages in {name}")
    messages = []
    room = limits.max_payload_bytes
    for flag, frame in frames:
        try:
            messages.append((expanding.gzip if flag else expanding.stored)(frame, room))
        except expanding.TooLargeError:
            raise limits.refusal("max_payload_bytes", f"The size of {name}, expanded,") from None
        except expanding.DAMAGED:
            return None
        room -= len(messages[-1])
    return messages or None


def grpc_compression(content: bytes) -> str | None:
    """Senders leave small messages uncompressed, so one flagged frame tells."""
    position = 0
    while position < len(content) and content[position] != _GRPC_GZIPPED:
        position += _GRPC_HEADER + int.from_bytes(content[position + 1 : position + _GRPC_HEADER])
    return "gzip" if position < len(content) else None


def delimited(name: str, content: bytes, limits: Limits) -> list[bytes] | None:
    """The messages of a stream with a varint before each, or None if they do not add up."""
    messages = []
    position = 0
    while position < len(content):
        length = 0
        for count, byte in enumerate(content[position : position + _LONGEST_LENGTH]):
            length |= (byte & 0x7F) << (7 * count)
            if byte < 0x80:
                break
        else:
            return None
        start = position + count + 1
        position = start + length
        if position > len(content):
            return None
        messages.append(content[start:position])
        limits.check("max_values", len(messages), f"The number of messages in {name}")
    return messages or None
