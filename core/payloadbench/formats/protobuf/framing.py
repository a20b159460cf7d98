"""The usual ways to put several Protobuf messages in one file."""

from payloadbench.formats import expanding
from payloadbench.limits import Limits

_GRPC_HEADER = 5
_GRPC_GZIPPED, _GRPC_WEB_TRAILERS = 0x01, 0x80
_REGISTRY_HEADER = 5
_LONGEST_VARINT = 10
_VARINT, _SIZED = 0, 2
# What follows a tag, by wire type. A group's fields simply come next.
_FIXED = {1: 8, 3: 0, 4: 0, 5: 4}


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
        length, start = _varint(content, position)
        position = start + length
        if position > len(content):
            return None
        messages.append(content[start:position])
        limits.check("max_values", len(messages), f"The number of messages in {name}")
    return messages or None


def registry(name: str, content: bytes, limits: Limits, between: bytes = b"") -> list[bytes] | None:
    """Confluent's messages: a zero, the schema's id, the type's indexes, and no length."""
    messages = []
    position = 0
    while content.startswith(b"\0", position):
        # The indexes and their count are in zigzag, so none is odd.
        count, position = _varint(content, position + _REGISTRY_HEADER)
        for _ in range(min(count // 2, limits.max_depth)):
            index, position = _varint(content, position)
            count |= index & 1
        end = _end_of_fields(content, position, between)
        if count & 1 or (not content.startswith(between, end) and end != len(content)):
            return None
        messages.append(content[position:end])
        position = end + len(between)
        limits.check("max_values", len(messages), f"The number of messages in {name}")
    return messages if position >= len(content) else None


def _end_of_fields(content: bytes, position: int, between: bytes) -> int:
    """No tag is zero, so the next header is where one would be."""
    while position < len(content) and content[position]:
        if between and content[position : position + 3] in (between, between + b"\0\0"):
            break
        tag, position = _varint(content, position)
        if tag & 7 in (_VARINT, _SIZED):
            number, position = _varint(content, position)
            position += number * (tag & 7 == _SIZED)
        else:
            position += _FIXED.get(tag & 7, len(content) + 1)
    return position


def _varint(content: bytes, position: int) -> tuple[int, int]:
    """The number and its end, which is beyond the content if there is none."""
    number = 0
    for count, byte in enumerate(content[position : position + _LONGEST_VARINT]):
        number |= (byte & 0x7F) << (7 * count)
        if byte < 0x80:
            return number, position + count + 1
    return 0, len(content) + 1
