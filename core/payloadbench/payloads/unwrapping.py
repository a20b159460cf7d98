"""The first step: takes off what surrounds the messages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from payloadbench.payloads import archives, captures
from payloadbench.payloads.payload import File


def _zip(file: File) -> Iterable[File]:
    if not (file.name.lower().endswith(".zip") and archives.is_zip(file.data)):
        return [file]
    members = archives.unzip(file.name, file.data, bool, file.limits, "max_payload_bytes")
    return (File(path, data, file.limits, len(data)) for path, data in members)


def _gzip(file: File) -> Iterable[File]:
    file.limits.check("max_payload_bytes", len(file.data), f"The size of {file.name}")
    return [replace(file, data=archives.gunzip(file.name, file.data, file.limits))]


# Outermost first. Each gives a file for every payload within, or else the file as it came.
Wrapper = Callable[[File], Iterable[File]]
ARCHIVES: tuple[Wrapper, ...] = (_zip, _gzip)
WRAPPERS: tuple[Wrapper, ...] = (*ARCHIVES, captures.har, captures.curl)


def unwrap(files: Iterable[File], wrappers: Sequence[Wrapper] = WRAPPERS) -> Iterable[File]:
    for wrapper in wrappers:
        files = chain.from_iterable(map(wrapper, files))
    return files
