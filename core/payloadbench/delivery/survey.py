"""Every delivery of every format of a run."""

import hashlib
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain

from payloadbench.compression import Levels
from payloadbench.delivery.measure import (
    TIMED_BYTES,
    Sender,
    Sent,
    TooFewError,
    TooFewMessagesError,
    part_length,
)
from payloadbench.delivery.types import (
    WAYS,
    DeliveryOptions,
    DeliverySize,
    Dictionary,
    StoredDeliveries,
    Unmeasured,
    Way,
)
from payloadbench.results import Size

# A longer message is timed on this much of its beginning.
_LONGEST_TIMED = 4 * TIMED_BYTES
_ONE_MESSAGE = "The payload is one message. This needs many: upload them as JSON Lines, say."

_Sample = tuple[Size, Sequence[bytes]]
_Row = DeliverySize | Unmeasured | bytes
# Like `map`, but it may use other processes.
_Map = Callable[[Callable[[_Sample], list[_Row]], list[_Sample]], Iterable[list[_Row]]]


@dataclass
class Survey:
    levels: Levels
    options: DeliveryOptions = field(default_factory=DeliveryOptions)
    ways: Sequence[Way] = WAYS
    samples: list[_Sample] = field(default_factory=list)
    _parts: dict[tuple[str, int | None], int] = field(default_factory=dict)

    def add(self, size: Size, messages: Sequence[bytes]) -> None:
        """Keeps only the part to measure. A payload's first format chooses it for them all."""
        part = self._parts.setdefault((size.payload, size.items), part_length(messages))
        kept = messages[:part] if size.messages > 1 else [messages[0][:_LONGEST_TIMED]]
        self.samples.append((size, kept))

    def measure(self, spread: _Map = map) -> tuple[StoredDeliveries, list[bytes]]:
        """The figures, and the contents of the dictionaries that they name."""
        found, contents = StoredDeliveries(options=self.options), []
        skipped: dict[object, Unmeasured] = {}
        # Without its samples, which would go along with every call.
        method = Survey(self.levels, self.options, self.ways)
        for each in chain.from_iterable(spread(method._all_rows, self.samples)):
            if isinstance(each, DeliverySize):
                found.items.append(each)
            elif isinstance(each, Unmeasured):
                skipped[tuple(each)] = each
            else:
                where = found.items[-1].model_dump(include={"payload", "items", "format"})
                file = hashlib.sha256(each).hexdigest()
                found.dictionaries.append(Dictionary(**where, file=file, bytes=len(each)))
                contents.append(each)
        found.skipped = list(skipped.values())
        found.notes = list(
            dict.fromkeys(
                f"Of {size.messages:,} messages, the first {len(messages):,} were measured in "
                "batches, streams and with a dictionary. Bytes a message are scaled to the mean "
                "of them all."
                for size, messages in self.samples
                if len(messages) < size.messages
            )
        )
        return found, contents

    def _all_rows(self, sample: _Sample) -> list[_Row]:
        return list(self._rows(*sample))

    def _rows(self, size: Size, messages: Sequence[bytes]) -> Iterator[_Row]:
        """A dictionary's row is followed by its content."""
        sender = Sender(messages, self.levels, self.options, size.format)
        for way in (way for way in WAYS if way in self.ways):
            try:
                if way.delivery != "single" and size.messages == 1:
                    raise TooFewError(_ONE_MESSAGE)
                sent = (
                    self._alone(size, messages, way)
                    if way.delivery == "single"
                    else sender.send(way)
                )
            except TooFewError as error:
                yield _unmeasured(size, len(messages), way, error)
                continue
            yield (row := _row(size, way, sent))
            if sent.dictionary:
                self._weigh_dictionary(row, sent, messages)
                yield sent.dictionary

    def _alone(self, size: Size, messages: Sequence[bytes], way: Way) -> Sent:
        """The run has these bytes already, for every message, so a few are only timed."""
        total = size.bytes if way.compression == "none" else size.compressed.get(way.compression)
        if total is None:
            raise TooFewError("The run ended before its sizes were compressed.")
        count = bisect_right(list(accumulate(map(len, messages))), TIMED_BYTES) + 1
        timed = Sender([each[:_LONGEST_TIMED] for each in messages[:count]], self.levels).send(way)
        scale = timed.scale(size.messages, size.bytes) * size.messages
        return Sent(
            size.messages, size.bytes, total, timed.compress_ns * scale, timed.decompress_ns * scale
        )

    def _weigh_dictionary(self, row: DeliverySize, sent: Sent, messages: Sequence[bytes]) -> None:
        row.dictionary_bytes = len(sent.dictionary or b"")
        row.trained_on = len(messages) - sent.messages
        without = Sender(messages[row.trained_on :], self.levels).send(Way("single", None, "zstd"))
        if (saved := min(without.total, without.raw_bytes) - sent.total) > 0:
            row.pays_after = math.ceil(row.dictionary_bytes * sent.messages / saved)


def _row(size: Size, way: Way, sent: Sent) -> DeliverySize:
    scale = sent.scale(size.messages, size.bytes)
    return DeliverySize(
        payload=size.payload,
        items=size.items,
        format=size.format,
        **way._asdict(),
        messages=sent.messages,
        bytes=sent.total,
        raw_bytes=sent.raw_bytes,
        bytes_per_message=round(sent.total * scale, 4),
        compress_ns=round(sent.compress_ns * scale),
        decompress_ns=round(sent.decompress_ns * scale),
    )


def _unmeasured(size: Size, part: int, way: Way, error: TooFewError) -> Unmeasured:
    skip = Unmeasured(
        payload=size.payload,
        items=size.items,
        delivery=way.delivery,
        batch=way.batch,
        reason=str(error),
    )
    if not isinstance(error, TooFewMessagesError):
        skip.format = size.format if size.messages > 1 else None
    elif part < size.messages:
        skip.reason += f" These are so large that only the first {part:,} are measured."
    else:
        skip.reason += f" The sample has {part:,}."
    return skip
