"""Sending messages one way: the bytes that travel, and the CPU time at each end."""

import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate

import zstandard

from payloadbench.compression import COMPRESSORS, Levels, Transform
from payloadbench.delivery import kafka
from payloadbench.delivery.streams import STREAMS
from payloadbench.delivery.types import BATCHES, WAYS, DeliveryOptions, Way

# Of a larger payload, only the beginning is measured.
MOST_MESSAGES = 10_000
MOST_BYTES = 4_000_000

FEWEST_FOR_A_DICTIONARY = 100
_LARGEST_DICTIONARY = 16 * 1024
_SMALLEST_DICTIONARY = 256

# Decompressing is timed on about this much.
TIMED_BYTES = 64 * 1024
# A shorter pass is mostly cold caches, so it is repeated and the quickest is taken.
_SHORT_NS, _MOST_PASSES = 200_000, 5

_NO_OPTIONS = DeliveryOptions()


class TooFewError(Exception):
    """The sample cannot show this way. The message is a sentence for the user."""


class TooFewMessagesError(TooFewError):
    """The same holds in every format."""


@dataclass(frozen=True)
class Sent:
    messages: int
    raw_bytes: int
    total: int
    # Both are for all of `messages`.
    compress_ns: float = 0
    decompress_ns: float = 0
    dictionary: bytes | None = None

    def scale(self, messages: int, raw_bytes: int) -> float:
        """What turns these totals into figures for the mean message of a whole payload."""
        return raw_bytes / messages / self.raw_bytes if self.raw_bytes else 1 / self.messages


def part_length(messages: Sequence[bytes]) -> int:
    """How many of the first messages are measured: all of them, or a round number."""
    ends = list(accumulate(map(len, messages[:MOST_MESSAGES])))
    count = max(1, bisect_right(ends, MOST_BYTES))
    if count == len(messages):
        return count
    return count - count % max(batch for batch in BATCHES if batch <= count)


def bytes_per_message(
    messages: Sequence[bytes],
    way: Way,
    levels: Levels,
    options: DeliveryOptions = _NO_OPTIONS,
    format_id: str = "",
    part: int | None = None,
) -> float | None:
    """As in a run's deliveries, or None for too few. To compare two lists, give one `part`."""
    sender = Sender(messages[: part or part_length(messages)], levels, options, format_id)
    try:
        sent = sender.send(way)
    except TooFewError:
        return None
    return sent.total * sent.scale(len(messages), sum(map(len, messages)))


@dataclass
class Sender:
    messages: Sequence[bytes]
    levels: Levels
    options: DeliveryOptions = field(default_factory=DeliveryOptions)
    format_id: str = ""
    _batches: dict[int, list[bytes]] = field(default_factory=dict)

    def send(self, way: Way) -> Sent:
        if way not in WAYS:
            raise TooFewError(f"It is not measured {way.label}.")
        if way.delivery == "kafka":
            return self._in_batches(way.batch or 1, way.compression)
        if way.delivery == "dictionary":
            return self._with_dictionary()
        if way.delivery == "single":
            return _one_by_one(self.messages, self._ends(way.compression))
        if len(self.messages) < 2:
            raise TooFewMessagesError("A stream needs at least 2 messages.")
        level = getattr(self.levels, way.compression)
        return _one_by_one(self.messages, partial(STREAMS[way.compression], level))

    def _ends(self, compression: str) -> "_Connect | None":
        if compression in COMPRESSORS:
            chosen, level = COMPRESSORS[compression], getattr(self.levels, compression)
            ends = chosen.at_level(level), chosen.decompressor()
            return lambda: ends
        return None if compression == "none" else lambda: kafka.FRAMED[compression]

    def _in_batches(self, batch: int, compression: str) -> Sent:
        if len(self.messages) < batch:
            raise TooFewMessagesError(f"A batch of {batch:,} needs {batch:,} messages.")
        if batch not in self._batches:
            made = kafka.record_batches(self.messages, batch, self.options, self.format_id)
            self._batches[batch] = made
        batches = self._batches[batch]
        lengths, compress_ns, decompress_ns = _pass(batches, self._ends(compression))
        # A batch that compression does not shrink is sent as it is.
        total = sum(map(min, lengths, map(len, batches))) + kafka.HEADER_BYTES * len(batches)
        count = batch * len(batches)
        return Sent(count, sum(map(len, self.messages[:count])), total, compress_ns, decompress_ns)

    def _with_dictionary(self) -> Sent:
        """Trained on the earlier half and measured on the later, as it would be in use."""
        if len(self.messages) < FEWEST_FOR_A_DICTIONARY:
            raise TooFewMessagesError(
                f"A dictionary needs {FEWEST_FOR_A_DICTIONARY} messages: half to train it on, and "
                "half to measure."
            )
        half, level = len(self.messages) // 2, self.levels.zstd
        earlier, later = self.messages[:half], self.messages[half:]
        size = max(_SMALLEST_DICTIONARY, min(_LARGEST_DICTIONARY, sum(map(len, earlier)) // 10))
        try:
            trained = zstandard.train_dictionary(
                size, list(earlier), k=min(size, 1024), d=6, f=18, split_point=1.0, level=level
            )
        except zstandard.ZstdError:
            raise TooFewError("The messages hold too few bytes to train a dictionary.") from None
        ends = (
            zstandard.ZstdCompressor(level=level, dict_data=trained).compress,
            zstandard.ZstdDecompressor(dict_data=trained).decompress,
        )
        return _one_by_one(later, lambda: ends, trained.as_bytes())


# Returns what compresses and what decompresses. A stream's are new each time.
_Connect = Callable[[], tuple[Transform, Transform]]


def _one_by_one(
    messages: Sequence[bytes], connect: _Connect | None, dictionary: bytes | None = None
) -> Sent:
    lengths, compress_ns, decompress_ns = _pass(messages, connect)
    raw_bytes = sum(map(len, messages))
    return Sent(len(messages), raw_bytes, sum(lengths), compress_ns, decompress_ns, dictionary)


def _pass(units: Sequence[bytes], connect: _Connect | None) -> tuple[list[int], float, float]:
    """Each unit's compressed length, and the CPU time to compress and to decompress them all."""
    if connect is None:
        return list(map(len, units)), 0, 0
    packed, compress_ns = _timed(lambda: connect()[0], units)
    ends = list(accumulate(map(len, units)))
    count = min(len(units), bisect_right(ends, TIMED_BYTES) + 1)
    unpacked, decompress_ns = _timed(lambda: connect()[1], packed[:count])
    assert unpacked == list(units[:count]), "Messages changed on their way"
    return (
        list(map(len, packed)),
        compress_ns,
        decompress_ns * (ends[-1] or 1) / (ends[count - 1] or 1),
    )


def _timed(open_: Callable[[], Transform], units: Sequence[bytes]) -> tuple[list[bytes], int]:
    times: list[int] = []
    while not times or (times[0] < _SHORT_NS and len(times) < _MOST_PASSES):
        transform = open_()
        start = time.thread_time_ns()
        results = list(map(transform, units))
        times.append(time.thread_time_ns() - start)
    return results, min(times)
