"""Binary messages that were saved as text: hex dumps and base64."""

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from payloadbench.errors import InputError, LimitError
from payloadbench.payloads.archives import gunzip
from payloadbench.payloads.payload import Claim, File, Payload, Reader, merged
from payloadbench.payloads.text import decode_text

# As languages and databases print bytes: 0a02, 0a 02, 0x0a, 0x02, \x0a\x02, 0A-02.
_NOT_DIGITS = re.compile(r"0[xX]|\\x|[ \t,:-]")
_HEX = re.compile(r"[\da-fA-F\n]*", re.ASCII)
# A row of xxd, hexdump -C, od or Wireshark: its offset, bytes, and perhaps their characters.
_ROW = re.compile(
    r"(?:0x)?([\da-f]{4,8})(?::|(?= |$))((?: {1,3}(?:[\da-f]{2}){1,4}(?![^ ]))*)(.*)", re.I | re.A
)
_FIRST_ROW = re.compile(r"(?:(?:0x)?0{4,8}(?::| )|0{6,8}) +[\da-fA-F]{2}")
_BASE64 = re.compile(r"[\w+/=\n-]{4,}", re.ASCII)
_JSON_NUMBERS = re.compile(r"(?:-?(?:0|[1-9]\d*+)(?:[eE]-?\d++)?(?:\n++|\Z))++")
# Where xxd, base64 and OpenSSL break their lines, in bytes.
_WRAPPED = (12, 16, 30, 32, 48, 57)


def readers(read: Callable[[File], Payload]) -> tuple[Reader, Reader]:
    """For hex and for base64. `read` takes the bytes that they stand for."""
    return (
        Reader(_as_hex, lambda file: _read(file, "a hex dump", _from_hex, read)),
        Reader(_as_base64, lambda file: _read(file, "base64", _from_base64, read)),
    )


def _start(file: File) -> str:
    is_dump = file.is_text and file.named != "json"
    return file.start.replace("\r", "").strip() if is_dump else ""


def _as_hex(file: File) -> Claim:
    start = _start(file)
    digits = _NOT_DIGITS.sub("", start.removesuffix("\\"))
    if not _FIRST_ROW.match(start) and not (len(digits) > 3 and _HEX.fullmatch(digits)):
        return None
    if _JSON_NUMBERS.fullmatch(start):
        return "maybe" if file.has_schema else None
    # Decimal digits alone are more likely a table, a date or a broken number.
    return "sure" if _FIRST_ROW.match(start) or re.search("[a-fA-F]", digits) else "maybe"


def _as_base64(file: File) -> Claim:
    if not _BASE64.fullmatch(start := _start(file)):
        return None
    # The flag and the start of the length of a gRPC frame.
    return "sure" if start.startswith(("AAAA", "AQAA")) and file.has_schema else "maybe"


def _from_hex(text: str, room: int) -> Iterator[bytes]:
    if _FIRST_ROW.match(text):
        yield from _from_rows(text, room)
        return
    for line in text.split("\n"):
        yield bytes.fromhex(_NOT_DIGITS.sub("", line))


def _from_rows(text: str, room: int) -> Iterator[bytes]:
    """A message for each time that the offsets start again."""
    data, last, repeats = bytearray(), b"", False
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line == "*":
            repeats = True
            continue
        if not (row := _ROW.fullmatch(line)):
            raise ValueError("a line has no offset")
        if not row[1].strip("0") and data:
            yield bytes(data)
            room, data = room - len(data), bytearray()
        # od counts in octal, with seven digits.
        gap = int(row[1], 8 if len(row[1]) == 7 and ":" not in line[:8] else 16) - len(data)
        if repeats and last and 0 < gap <= room - len(data) and not gap % len(last):
            data += last * (gap // len(last))
        elif gap:
            raise ValueError(f"the offset {row[1]} does not follow from the rows before it")
        last, repeats = _row_bytes(row[2], row[3], ":" in line[:11]), False
        data += last
    yield bytes(data)


def _row_bytes(digits: str, rest: str, may_group: bool) -> bytes:
    groups = digits.split()
    # Characters that happen to be hex can stand close behind a full row.
    if len(groups) > 1 and not rest and len(groups[-1]) * 2 == len("".join(groups[:-1])):
        groups = groups[:-1] if digits.endswith(f"  {groups[-1]}") else groups
    if not may_group and any(len(group) > 2 for group in groups):
        raise ValueError("it has words, whose byte order is unknown. Use xxd or hexdump -C")
    return bytes.fromhex("".join(groups))


def _from_base64(text: str, room: int) -> Iterator[bytes]:
    for line in text.replace("-", "+").replace("_", "/").split("\n"):
        # gRPC-Web pads each frame.
        parts = re.findall("[^=]+", line)
        yield b"".join(base64.b64decode(p + "=" * (-len(p) % 4), validate=True) for p in parts)


def _read(
    file: File,
    label: str,
    decode: Callable[[str, int], Iterator[bytes]],
    read: Callable[[File], Payload],
) -> Payload:
    name, limits = file.name, file.limits
    try:
        lines = list(
            filter(None, decode(decode_text(name, file.data).strip(), limits.max_payload_bytes))
        )
    except ValueError as error:
        problem = "its digits do not make whole bytes" if "fromhex" in str(error) else error
        raise InputError("Broken dump", f"{name} is not {label}: {problem}.", file=name) from None
    limits.check("max_values", len(lines), f"The number of lines in {name}")

    def read_parts(parts: list[bytes]) -> Payload:
        bodies = (replace(file, data=gunzip(name, part, limits)) for part in parts)
        payload = merged(file, map(read, bodies))
        each = ", a message on each line" * (len(parts) > 1)
        payload.notes.insert(0, f"{name} was read as {label}{each}.")
        return payload

    # Protobuf would read several messages in a row as one, so single lines come first.
    ways = [lines, [b"".join(lines)]] if len(lines) > 1 else [lines or [b""]]
    widths = set(map(len, lines[:-1]))
    is_wrapped = len(widths) == 1 and len(lines[-1]) < max(widths) and max(widths) in _WRAPPED
    *first, last = ways[::-1] if is_wrapped else ways
    try:
        for parts in first:
            try:
                return read_parts(parts)
            except LimitError:
                raise
            except InputError:
                pass
        return read_parts(last)
    except InputError as error:
        error.detail = f"{name} was read as {label}. {error.detail}"
        error.line = error.column = None
        raise
