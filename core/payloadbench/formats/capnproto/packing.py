"""Packing, which leaves out the zero bytes of each word."""

import re
import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from payloadbench.formats.allowance import Allowance, MalformedError

# Over a letter for each word: Zeros, Full, or Nearly full, which is cheaper left as it is.
_RUNS = re.compile(rb"Z{1,256}|F[FN]{0,255}")
_LETTERS = bytes.maketrans(bytes(range(9)), b"Z......NF")
_MESSAGES_AT_ONCE = 1_000
# By tag: how many bytes follow it, and what makes a word of them.
_WORDS = [
    (tag.bit_count(), struct.Struct("".join("xB"[tag >> bit & 1] for bit in range(8))).pack)
    for tag in range(256)
]


def pack(messages: Sequence[bytes]) -> list[bytes]:
    """Each must be one segment. Its table is then neither zeros nor full, and so ends any run."""
    starts = range(0, len(messages), _MESSAGES_AT_ONCE)
    return [each for at in starts for each in _pack(messages[at : at + _MESSAGES_AT_ONCE])]


def _pack(messages: Sequence[bytes]) -> list[bytes]:
    words = np.frombuffer(b"".join(messages), np.uint8).reshape(-1, 8)
    # A row for each word: its tag, its bytes, and how many more words its run has.
    rows = np.zeros((len(words), 10), np.uint8)
    kept = np.zeros(rows.shape, bool)
    rows[:, 1:9], kept[:, 1:9] = words, words != 0
    tags = rows[:, 0] = np.packbits(words, bitorder="little")
    letters = np.bitwise_count(tags).tobytes().translate(_LETTERS)
    spans = np.array([run.span() for run in _RUNS.finditer(letters)], np.int64).reshape(-1, 2)
    firsts, ends = spans.T
    rows[firsts, 9], kept[firsts, 9] = ends - firsts - 1, True
    edges = np.zeros(len(words) + 1, np.int8)
    edges[firsts + 1] += 1
    edges[ends] -= 1
    follows = np.cumsum(edges[:-1], dtype=np.int8) > 0
    kept[:, 0] = ~follows
    kept[follows & (tags != 0), 1:9] = True
    packed = rows[kept].tobytes()
    starts = [0, *accumulate(len(message) // 8 * 10 for message in messages[:-1])]
    sizes = np.add.reduceat(kept.ravel(), starts, dtype=np.int32).tolist()
    return [packed[start:end] for start, end in pairwise([0, *accumulate(sizes)])]


def unpack(data: bytes, at: int, words: int, allowance: Allowance) -> tuple[bytes, int]:
    """That many words, and where they end in `data`."""
    out = bytearray()
    try:
        while len(out) < words * 8:
            tag = data[at]
            count, word = _WORDS[tag]
            at += 1 + count
            out += word(*data[at - count : at])
            if count in (0, 8):
                size = data[at] * 8
                allowance.spend(0, size)
                out += data[at + 1 : at + 1 + size] if tag else bytes(size)
                at += 1 + (tag and size)
    except (IndexError, struct.error):
        raise MalformedError("it ends in the middle of a message") from None
    if len(out) > words * 8 or at > len(data):
        raise MalformedError("a run of words goes past the end of a message")
    return bytes(out), at
