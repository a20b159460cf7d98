"""Which codecs a run's `codecs` option chooses, and which one stands for a format."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

# What a format usually means in runtimes that have no library named after it.
_USUAL_LIBRARIES = ("jackson", "protobufjs", "serde-json")


def is_chosen(codec_id: str, transport: str | None, patterns: Sequence[str]) -> bool:
    """No pattern chooses every codec. A transport is chosen only by its whole id."""
    if transport:
        return codec_id in patterns
    return not patterns or any(fnmatchcase(codec_id, pattern) for pattern in patterns)


def usual_codec(codecs: Iterable[str], format_id: str, named: str | None) -> str | None:
    """Of one format's codecs: the one that was named, or else the one that people use."""

    def preference(codec: str) -> tuple[bool, bool, bool, str]:
        library = codec.partition("/")[2]
        return codec != named, library != format_id, library not in _USUAL_LIBRARIES, codec

    return min(codecs, key=preference, default=None)
