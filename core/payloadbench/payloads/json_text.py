"""Reads JSON, JSON Lines, and JSON with comments or trailing commas."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from payloadbench.errors import InputError, LimitError
from payloadbench.model.documents import rewrite
from payloadbench.model.numbers import read_number
from payloadbench.model.types import Document
from payloadbench.payloads.counting import check_json
from payloadbench.payloads.payload import LINES_SUFFIXES, File, Payload
from payloadbench.payloads.relaxed_json import relax
from payloadbench.payloads.text import decode_text, error_at

# RFC 7464 starts each message with a record separator, and DOS ends a file with Ctrl-Z.
_VALUE = re.compile(r"[^ \t\n\x1e\x1a\ufeff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Confluent's serialisers put a zero and the schema's id in four bytes before each message.
REGISTRY = re.compile(rb"\0\0...(?=[\[{][^\0])", re.DOTALL)
_PROBLEMS = {
    "Expecting value": "expected a value",
    "Expecting ',' delimiter": "expected a comma or a closing bracket",
    "Expecting ':' delimiter": "expected a colon",
    "Expecting property name enclosed in double quotes": "expected a key in double quotes",
    "Unterminated string starting at": "this string never ends",
    "Invalid control character at": "a string holds a line break or control character unescaped",
}


def read_json(file: File) -> Payload:
    text = decode_text(file.name, file.data)
    try:
        return _Reader(file, text).read()
    except InputError as error:
        # A binary payload can be valid UTF-8, and relaxing it would only take time.
        if isinstance(error, LimitError) or ("\0" in text[:64] and not file.line):
            raise
        # Blank lines make an error's line number that of the capture.
        text = "\n" * (file.line - 1) + text
        relaxed, liberties, added = relax(text)
        if not liberties and not file.line:
            raise
    payload = _Reader(file, relaxed, text, added).read()
    payload.notes.append(f"{file.name} is not strict JSON: it has {' and '.join(liberties)}.")
    return payload


def read_registry_json(file: File) -> Payload:
    payload = read_json(replace(file, data=REGISTRY.sub(b" ", file.data)))
    payload.notes.append(f"Sizes for {file.name} leave out its schema registry headers.")
    return payload


class _Reader:
    def __init__(
        self, file: File, text: str, original: str = "", added: Sequence[int] = ()
    ) -> None:
        """Errors point into the `original`, which lacks the characters at `added`."""
        self.name, self.limits, self.text = file.name, file.limits, text
        self.original, self.added = original or text, added
        number = partial(read_number, every_digit=True) if file.has_decimals else read_number
        self.notes: dict[str, None] = {}
        # The parser shares only keys, and only within a message. Small ones repeat most strings.
        self.strings: dict[str, str] = {}
        self.decoder = json.JSONDecoder(
            object_pairs_hook=self._object, parse_constant=self._constant, parse_float=number
        )

    def _object(self, pairs: list[tuple[str, Document]]) -> dict[str, Document]:
        shared = self.strings.setdefault
        found = {shared(k, k): shared(v, v) if type(v) is str else v for k, v in pairs}
        if len(found) < len(pairs):
            self.notes[f"{self.name} repeats a key within an object. The last value counts."] = None
        return found

    def _constant(self, word: str) -> float:
        self.notes[f"{self.name} is not strict JSON: it has NaN or Infinity."] = None
        return float(word)

    def _whole_characters(self, leaf: Document) -> Document:
        if type(leaf) is not str or not _SURROGATE.search(leaf):
            return leaf
        note = (
            f"{self.name} has half of a surrogate pair, which UTF-8 cannot hold. It became U+FFFD."
        )
        self.notes[note] = None
        return _SURROGATE.sub("\ufffd", leaf)

    def read(self) -> Payload:
        check_json(self.name, self.text, self.limits)
        documents: list[Document] = []
        lines: list[int] = []
        line, start, end = 1, 0, 0
        while (found := _VALUE.search(self.text, end)) or not documents:
            last, start = start, found.start() if found else len(self.text)
            line += self.text.count("\n", last, start)
            on_same_line = documents and "\n" not in self.text[end:start]
            document, end = self._message(start)
            if on_same_line and not {type(documents[-1]), type(document)} <= {dict, list}:
                raise self._error(start, "expected the end of the line after a complete value")
            documents.append(document)
            lines.append(line)
            if len(documents) > self.limits.max_values:
                raise self.limits.refusal("max_values", f"The number of values in {self.name}")
        if _SURROGATE_ESCAPE.search(self.text):
            documents = rewrite(documents, self._whole_characters)
        if len(documents) > 1 and not self.name.lower().endswith(LINES_SUFFIXES):
            self.notes[f"{self.name} holds several messages, measured one by one."] = None
        kind = "JSON Lines" if len(documents) > 1 else "JSON"
        return Payload(self.name, kind, documents, "json", notes=list(self.notes), lines=lines)

    def _message(self, start: int) -> tuple[Document, int]:
        try:
            return self.decoder.raw_decode(self.text, start)
        except json.JSONDecodeError as error:
            raise self._syntax_error(error, start) from None
        except RecursionError:
            deepest = re.compile(r"(?:[^\[{]*[\[{]){%d}" % self.limits.max_depth)  # noqa: UP031
            found = deepest.match(self.text, start)
            line = self.text.count("\n", 0, found.end() if found else start) + 1
            raise self.limits.refusal(
                "max_depth", f"The nesting in {self.name}, line {line},"
            ) from None
        except OverflowError as error:
            at = self.text.find(str(error), start)
            raise self._error(at, "this number is too large for a double") from None
        except ValueError:
            long = re.compile(r"\d{4300}").search(self.text, start)
            raise self._error(long.start() if long else start, "this integer is too long") from None

    def _syntax_error(self, error: json.JSONDecodeError, start: int) -> InputError:
        problem = _PROBLEMS.get(error.msg, error.msg[0].lower() + error.msg[1:].removesuffix(" at"))
        at = error.pos - bisect_left(self.added, error.pos)
        rest = self.original[at : at + 24].partition("\n")[0]
        if problem.startswith("expected"):
            problem += f", but found {rest!r}" if rest else ", but the file ends"
        first_line = self.text.count("\n", 0, start) + 1
        if self.name.lower().endswith(LINES_SUFFIXES) and error.lineno > first_line:
            problem += f". The message that starts on line {first_line} may be cut short"
        return self._error(error.pos, problem)

    def _error(self, offset: int, problem: str) -> InputError:
        offset -= bisect_left(self.added, offset)
        return error_at("Invalid JSON", self.name, self.original, offset, problem)
