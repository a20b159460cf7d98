"""What each file under `codecs` provides."""

from collections.abc import Callable
from dataclasses import dataclass

from payloadbench.formats.base import Schema
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import Source


@dataclass(frozen=True)
class FormatCodec:
    name: str
    format: str
    # The package that holds it, or None for the standard library.
    distribution: str | None
    # Imported before anything is timed.
    modules: tuple[str, ...]
    # Writes the set-up, `build`, `encode` and `decode`.
    write: Callable[[Schema], Source]
    # Writes `read` and `visit`.
    reader: Callable[[Schema, str], Reader]


@dataclass(frozen=True)
class CompressionCodec:
    name: str
    distribution: str | None
    modules: tuple[str, ...]
    # Defines `compress` and `decompress`, with `{level}` in place of the level.
    template: str
