"""Refuses a large payload over a limit before it is parsed, which takes far more time and memory.

Only what is certainly over is refused here. The exact count is that of the parsed documents.
"""

from collections.abc import Sized
from contextlib import suppress

import msgpack
import numpy as np

from payloadbench.formats.allowance import Allowance
from payloadbench.formats.cbor.reading import BREAK, BYTES, INDEFINITE, LIST, MAP, TEXT, WIDTHS
from payloadbench.limits import Limits

_SCALAR = b"0123456789+-.eEtrufalsnNIiy"
_GAP = b" \t\n\x1e,"
# x: part of a number or word. ?: not JSON.
_CLASSES = bytes(
    ord("x" if byte in _SCALAR else " " if byte in _GAP else "?") if byte not in b'[]{}":' else byte
    for byte in range(256)
).translate(bytes.maketrans(b"{}", b"[]"))
_NOT_BRACKETS = b'x ":'
_STEPS = bytes.maketrans(b"[]", b"\x01\xff")


def check_json(name: str, text: str, limits: Limits) -> None:
    if len(text) <= limits.max_values or not text[:4096].lstrip().startswith(("[", "{", "\x1e")):
        return
    outline = _outline(text)
    codes = np.frombuffer(outline, np.uint8)
    in_scalar = codes == ord("x")
    scalars = int(np.count_nonzero(in_scalar[1:] > in_scalar[:-1]))
    # The outline may end after a key, before its colon.
    strings = outline.count(b'"') - outline.count(b":") - outline.rstrip().endswith(b'"')
    values = scalars + strings + outline.count(b"[")
    limits.check("max_values", values, f"The number of values in {name}")
    steps = np.frombuffer(outline.translate(_STEPS, _NOT_BRACKETS), np.int8)
    depth = int(steps.cumsum(dtype=np.int32).max(initial=0))
    limits.check("max_depth", depth, f"The nesting in {name}")


def _outline(text: str) -> bytes:
    """The classes of the characters, with one quote for each string, for as long as it is JSON."""
    data = text.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    codes = np.frombuffer(data, np.uint8)
    in_string = np.logical_xor.accumulate(codes == ord('"'))
    return codes[~in_string].tobytes().translate(_CLASSES).partition(b"?")[0]


def check_msgpack(name: str, data: bytes, limits: Limits) -> None:
    if len(data) <= limits.max_values:
        return
    spend = Allowance(name, limits).spend

    def count(items: Sized) -> None:
        spend(len(items), 0)

    # A longer list or map ends this walk, and is refused when the parser comes to its head.
    most = min(len(data), limits.max_values)
    unpacker = msgpack.Unpacker(
        raw=True,
        max_buffer_size=len(data),
        max_array_len=most,
        max_map_len=most,
        strict_map_key=False,
        list_hook=count,
        object_pairs_hook=count,
    )
    unpacker.feed(data)
    with suppress(ValueError, msgpack.UnpackException):
        for _ in unpacker:
            spend(1, 0)


def check_cbor(name: str, data: bytes, limits: Limits) -> None:
    """Walks the items' heads, which is several times as fast as reading them."""
    size, most = len(data), limits.max_values
    if size <= most:
        return
    # Lists and maps mostly announce their items. The items of those that do not are caught as
    # containers themselves, or by their heads, of which a value has three: a key, a tag, its own.
    at = announced = containers = heads = 0
    while at < size:
        head = data[at]
        major, number = head >> 5, head & 31
        at += 1
        heads += head != BREAK
        if number >= 24:
            width = WIDTHS.get(number, 0)
            if not width and number != INDEFINITE:
                return
            number = int.from_bytes(data[at : at + width])
            at += width
        if major in (BYTES, TEXT):
            at += number
        elif major in (LIST, MAP):
            containers += 1
            if number > size - at:
                return
            announced += number
        if announced >= most or containers > most or heads > 3 * most:
            raise limits.refusal("max_values", f"The number of values in {name}")
