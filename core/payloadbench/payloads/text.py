"""Text as editors and shells save it."""

import codecs
import re

from payloadbench.errors import InputError

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = (
    (re.compile(rb"(?:[\t\n\r -~]\0){2}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t\n\r -~]){2}"), "utf-16-be"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c\x1d\x1f]")
_SAMPLE = 4096


def _encoding(data: bytes) -> str:
    marked = (encoding for mark, encoding in _MARKS if data.startswith(mark))
    unmarked = (encoding for start, encoding in _UNMARKED if start.match(data))
    return next(marked, None) or next(unmarked, "utf-8-sig")


def looks_like_text(data: bytes) -> bool:
    sample = data[:_SAMPLE].decode(_encoding(data), "replace")
    return not _CONTROL.search(sample) and sample.count("\ufffd") * 4 < len(sample) + 1


def preview(data: bytes) -> str:
    """How the file starts, whatever it is."""
    return data[:_SAMPLE].decode(_encoding(data), "replace").lstrip()


def decode_text(name: str, data: bytes, errors: str = "strict") -> str:
    """The text, with line feeds for line ends and no byte order mark."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        label = "UTF-8" if encoding == "utf-8-sig" else encoding[:6].upper()
        problem = f"byte 0x{error.object[error.start]:02X} is not {label}. Save the file as UTF-8"
        raise error_at("Unknown text encoding", name, before, len(before), problem) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def error_at(title: str, name: str, text: str, offset: int, problem: str) -> InputError:
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    detail = f"{name}, line {line}, column {column}: {problem}."
    return InputError(title, detail, file=name, line=line, column=column)
