"""The names under which uploads are kept. They are labels, never places on disk."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from email.errors import HeaderParseError
from email.header import decode_header, make_header

from payloadbench.errors import InputError
from payloadbench.run import InputKind
from payloadbench.store.runs import InputFile
from payloadbench_api.schemas import one_line

_MAX_LENGTH = 1000


def clean_name(sent: str, kind: InputKind) -> str:
    if sent.lower().startswith("=?utf-8?"):
        # .NET writes a name that is not ASCII as mail headers do.
        with suppress(ValueError, LookupError, HeaderParseError):
            sent = str(make_header(decode_header(sent)))
    # Browsers and curl write a quotation mark as %22.
    name = one_line(sent.replace("%22", '"').replace("\\", "/").strip())
    if len(name) > _MAX_LENGTH:
        raise InputError(
            "A file's name is too long", f"{name[:40]}... has over {_MAX_LENGTH:,} characters."
        )
    return "/".join(part for part in name.split("/") if part not in ("", ".", "..")) or kind


def with_distinct_names(files: Iterable[InputFile]) -> list[InputFile]:
    """A payload's repeated name gets a suffix. Schemas keep theirs, which imports refer to."""
    distinct = list(files)
    sent = {file.name for file in distinct if file.kind == "payload"}
    given: set[str] = set()
    for index, file in enumerate(distinct):
        if file.kind != "payload":
            continue
        name, number = file.name, 1
        while name in given or (number > 1 and name in sent):
            number += 1
            name = _numbered(file.name, number)
        given.add(name)
        distinct[index] = replace(file, name=name)
    return distinct


def _numbered(name: str, number: int) -> str:
    folder, slash, base = name.rpartition("/")
    stem, dot, suffixes = base.partition(".")
    return f"{folder}{slash}{stem}-{number}{dot}{suffixes}"
