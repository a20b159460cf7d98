"""Opens gzip and zip files in memory, never past the limits."""

import copy
import gzip
import io
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from payloadbench.errors import InputError
from payloadbench.formats import expanding
from payloadbench.limits import LimitName, Limits

_GZIP_MAGIC = b"\x1f\x8b\x08"
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_UTF8_NAMES = 0x800
_OUTSIDE = re.compile(r"^(?:[A-Za-z]:)?/|(?:^|/)\.\.(?:/|$)")
_LONGEST_LINK = 4096


def gunzip(name: str, data: bytes, limits: Limits, limit: LimitName = "max_payload_bytes") -> bytes:
    """The content of a gzip file; any other file as it is."""
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(getattr(limits, limit) + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            "Broken gzip file", f"{name} cannot be unzipped: {error}.", file=name
        ) from None
    limits.check(limit, len(content), f"The unzipped size of {name}")
    return content


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP_MAGIC)


def is_clutter(path: str) -> bool:
    """What file managers and version control leave in a folder."""
    parts = PurePosixPath(path).parts
    return (
        "__MACOSX" in parts or ".git" in parts or path.rpartition("/")[2].startswith(("._", ".DS_"))
    )


def unzip(
    name: str, data: bytes, wanted: Callable[[str], bool], limits: Limits, limit: LimitName
) -> Iterator[tuple[str, bytes]]:
    """The wanted files, which together must stay within `limit`."""
    total = 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                path = _path(name, member)
                if not path.rpartition("/")[2] or is_clutter(path) or not wanted(path):
                    continue
                total += member.file_size
                limits.check(limit, total, f"The unzipped size of {name}")
                content = _content(archive, member)
                if stat.S_ISLNK(member.external_attr >> 16):
                    # What it points to is in the archive under its own name, or is not to be had.
                    _check_link(name, path, content[:_LONGEST_LINK].decode(errors="replace"))
                else:
                    yield path, content
    except (zipfile.BadZipFile, RuntimeError, *expanding.DAMAGED) as error:
        raise InputError(
            "Broken zip file", f"{name} cannot be unzipped: {error}.", file=name
        ) from None


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that the member declares, whatever it holds."""
    if member.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    # zipfile expands these two without bounds, so it is asked for the bytes as they are stored.
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    data = archive.read(stored)
    try:
        if member.compress_type == zipfile.ZIP_BZIP2:
            content = expanding.bzip2(data, member.file_size)
        else:
            content = expanding.zip_lzma(data, member.file_size)
    except expanding.TooLargeError:
        raise ValueError(f"{member.filename} is larger than it declares") from None
    if zlib.crc32(content) != member.CRC:
        raise ValueError(f"the checksum of {member.filename} is wrong")
    return content


def _check_link(archive: str, path: str, target: str) -> None:
    if _OUTSIDE.search(posixpath.normpath(posixpath.join(posixpath.dirname(path), target))):
        detail = f"{archive} holds {path}, a link to a path outside itself."
        raise InputError("Unsafe zip file", detail, file=archive)


def _path(archive: str, member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        # Many tools write UTF-8 names without saying so.
        raw = path.encode("cp437", "replace")
        path = path if "\ufffd" in raw.decode(errors="replace") else raw.decode()
    path = path.replace("\\", "/")
    if _OUTSIDE.search(path):
        raise InputError(
            "Unsafe zip file", f"{archive} holds {path}, a path outside itself.", file=archive
        )
    return path
