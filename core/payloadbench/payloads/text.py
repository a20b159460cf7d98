"""Text as editors and shells save it."""

import json
import re

from payloadbench.errors import InputError

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c\x1d\x1f]")


def preview(data: bytes) -> str:
    """How the file starts, whatever it is."""
    return data[:4096].decode(json.detect_encoding(data), "replace")


def looks_like_text(data: bytes) -> bool:
    start = preview(data)
    # Any bytes with an early zero decode as some UTF-16.
    by_chance = b"\0" in data[:2] and not re.match(r"[\t-~]{2}", start)
    return not (by_chance or _CONTROL.search(start) or start.count("\ufffd") * 4 > len(start))


def decode_text(name: str, data: bytes, errors: str = "strict") -> str:
    """The text, with line feeds for line ends and no byte order mark."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        before = decode_text(name, error.object[: error.start], "replace")
        byte, label = error.object[error.start], error.encoding[:6].upper()
        problem = f"byte 0x{byte:02X} is not {label}. Save the file as UTF-8"
        raise error_at("Unknown text encoding", name, before, len(before), problem) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def error_at(title: str, name: str, text: str, offset: int, problem: str) -> InputError:
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    detail = f"{name}, line {line}, column {column}: {problem}."
    return InputError(title, detail, file=name, line=line, column=column)
