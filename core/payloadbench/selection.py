"""Which codecs a run's `codecs` option chooses."""

from collections.abc import Sequence
from fnmatch import fnmatchcase


def is_chosen(codec_id: str, transport: str | None, patterns: Sequence[str]) -> bool:
    """No pattern chooses every codec. A transport is chosen only by its whole id."""
    if transport:
        return codec_id in patterns
    return not patterns or any(fnmatchcase(codec_id, pattern) for pattern in patterns)
