"""One .avsc file's JSON, with the line of each part of it."""

import json
import re
from typing import Any, TypeAlias

from payloadbench.errors import InputError
from payloadbench.formats.sources import line_at

# Keys and indexes from the top of the file.
Path: TypeAlias = tuple[str | int, ...]

TITLE = "The Avro schema is not valid"
# A string that never ends is matched too, or each quote in it would start another search.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
# Avro's Java parser allows comments, so schemas in the wild have them.
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False)


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
        try:
            self.json: Any = _DECODER.decode(self._text)
            json.dumps(self.json, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            detail = f"{name}, line {error.lineno}: this is not JSON. {error.msg}."
            raise InputError(
                TITLE, detail, file=name, line=error.lineno, column=error.colno
            ) from None
        except UnicodeEncodeError as error:
            escape = f"\\u{ord(error.object[error.start]):04x}"
            detail = f"{name} has {escape}, half of a surrogate pair, which UTF-8 cannot hold."
            raise InputError(TITLE, detail, file=name) from None
        except ValueError:
            raise InputError(TITLE, f"{name} has a number that is too long.", file=name) from None

    def error(self, path: Path, problem: str) -> InputError:
        line = line_at(self._text, self._position(path))
        return InputError(TITLE, f"{self.name}, line {line}: {problem}", file=self.name, line=line)

    def span(self, path: Path) -> tuple[int, int]:
        start = self._position(path)
        return start, _DECODER.raw_decode(self._text, start)[1]

    def _position(self, path: Path) -> int:
        position = self._skip(0)
        for step in path:
            inside = self._skip(position + 1)
            if isinstance(step, int):
                for _ in range(step):
                    inside = self._after(inside)[1]
            else:
                # Of a key that is repeated, the last counts.
                values = {}
                while self._text[inside] != "}":
                    key, start = self._after(inside)
                    values[key], inside = start, self._after(start)[1]
                if step not in values:
                    return position
                inside = values[step]
            position = inside
        return position

    def _after(self, position: int) -> tuple[Any, int]:
        value, end = _DECODER.raw_decode(self._text, position)
        return value, self._skip(end)

    def _skip(self, position: int) -> int:
        gap = _GAP.match(self._text, position)
        return gap.end() if gap else position


def _blank(match: re.Match[str]) -> str:
    """Strings stay, and the rest turns to spaces so that lines and columns hold."""
    return match[1] or re.sub(r"[^\n]", " ", match[0])
