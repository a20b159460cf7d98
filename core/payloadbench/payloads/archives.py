"""Opens gzip and zip files in memory, never past the limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from payloadbench.errors import InputError
from payloadbench.limits import LimitName, Limits

_GZIP_MAGIC = b"\x1f\x8b\x08"
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_UTF8_NAMES = 0x800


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
                if member.is_dir() or is_clutter(path) or not wanted(path):
                    continue
                with archive.open(member) as file:
                    content = file.read(getattr(limits, limit) - total + 1)
                total += len(content)
                limits.check(limit, total, f"The unzipped size of {name}")
                yield path, content
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(
            "Broken zip file", f"{name} cannot be unzipped: {error}.", file=name
        ) from None


def _path(archive: str, member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        # Many tools write UTF-8 names without saying so.
        raw = path.encode("cp437", "replace")
        path = path if "\ufffd" in raw.decode(errors="replace") else raw.decode()
    path = path.replace("\\", "/")
    if path.startswith("/") or ".." in path.split("/"):
        raise InputError(
            "Unsafe zip file", f"{archive} holds {path}, a path outside itself.", file=archive
        )
    return path
