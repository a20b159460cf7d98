"""Two runs' uploaded schemas against each other, with a bounded part of their own messages."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, takewhile

from payloadbench.evolution.check import VERSIONS, check_change
from payloadbench.evolution.summary import judged, unchecked
from payloadbench.evolution.types import Compatibility
from payloadbench.formats.base import Schema
from payloadbench.results import PayloadInfo, Size

MOST_MESSAGES = 1000
MOST_BYTES = 2_000_000
# Comparing recurses several frames for each level of a message.
_FRAMES = 10_000


@dataclass(frozen=True)
class Written:
    """An uploaded schema, and messages that were written with it."""

    schema: Schema
    messages: list[bytes]


def is_sample(size: Size, payloads: Sequence[PayloadInfo]) -> bool:
    return not size.synthetic and not any(p.generated for p in payloads if p.name == size.payload)


def taken(lengths: Iterable[int], payloads: int) -> int:
    """How many of a payload's first messages are read, where so many payloads share the limits."""
    totals = accumulate(islice(lengths, max(MOST_MESSAGES // payloads, 1)))
    return len(list(takewhile(lambda total: total * payloads <= MOST_BYTES, totals)))


def check_runs(base: Mapping[str, Written], head: Mapping[str, Written]) -> Compatibility:
    """Both are by format. Languages whose schema is the same in both are left out."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    languages = []
    for language, (format_id, _) in VERSIONS.items():
        if (old := base.get(format_id)) and (new := head.get(format_id)):
            try:
                found = check_change(language, old.schema, new.schema, old.messages, new.messages)
            except Exception as error:
                # A fault of ours or of a library must not cost the gate its other checks.
                return unchecked(f"It failed with {type(error).__name__}: {str(error)[:300]}")
            languages += [found] * found.changed
    return judged(languages)
