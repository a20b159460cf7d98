"""Where each field stands in a .proto, .fbs, .thrift or .capnp file."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from payloadbench.formats.hints import PREFIX, Hint, as_comment
from payloadbench.tuning.types import Edit

_TOKEN = re.compile(
    r"""(?://|\#)[^\n]* | /\*.*?(?:\*/|\Z)
    | ( "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | [\w.]+ | \S )""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Declaration:
    file: str
    text: str
    tokens: Sequence[Token]
    # Indexes into `tokens`: of the field's name, and of its record's keyword.
    at: int
    head: int

    def __getitem__(self, offset: int) -> Token:
        """A token by its distance from the field's name."""
        return self.tokens[self.at + offset]

    def next(self, *texts: str) -> int:
        """The distance to the first of these that is outside any brackets."""
        depth = offset = 0
        while depth or self[offset].text not in texts:
            depth += (self[offset].text in "([{") - (self[offset].text in ")]}")
            offset += 1
        return offset

    def replace(self, first: int, text: str, last: int | None = None) -> Edit:
        end = self[first if last is None else last].end
        return Edit(file=self.file, start=self[first].start, end=end, text=text)

    def insert(self, position: int, text: str) -> Edit:
        return Edit(file=self.file, start=position, end=position, text=text)

    def ends_its_line(self, offset: int, marker: str) -> bool:
        """Nothing but a comment follows this token."""
        return bool(re.compile(rf"[ \t]*(?:{marker}|\n|\Z)").match(self.text, self[offset].end))

    def hinted(self, end: int, hint: Hint, marker: str) -> Edit:
        """A compiler gives a field the comment that follows it, if nothing else is on that line."""
        position, comment = self[end].end, as_comment(hint, marker)
        if own := re.compile(rf"[ \t]*{marker} ?(?={PREFIX})").match(self.text, position):
            return self.insert(own.end(), f"{comment.removeprefix(f'  {marker} ')}, ")
        return self.insert(position, comment + "\n " * (not self.ends_its_line(end, marker)))

    def above(self, block: str, head: int | None = None) -> Edit:
        """Puts a declaration before the record and its comments."""
        head = self.head if head is None else head
        if head == 0:
            gap = self.text.rfind("\n\n", 0, self.tokens[0].start)
            return self.insert(gap + 2 if self._is_between_comments(gap) else 0, f"{block}\n\n")
        end = self.tokens[head - 1].end
        rest = re.compile(r"[ \t]*(?://|#)[^\n]*").match(self.text, end)
        return self.insert(rest.end() if rest else end, f"\n\n{block}")

    def _is_between_comments(self, position: int) -> bool:
        return position >= 0 and self.text.rfind("/*", 0, position) <= self.text.rfind(
            "*/", 0, position
        )


def outline(
    texts: Mapping[str, str],
    records: Container[str],
    is_field: Callable[[Sequence[Token], int], bool],
    prefix: str = "",
    is_flat: bool = False,
) -> dict[tuple[str, str], list[Declaration]]:
    """By qualified record and field. `records` and `prefix` are keywords, as `package` is.

    With `is_flat`, a record also has the fields of every block in it that is no record.
    """
    found: dict[tuple[str, str], list[Declaration]] = {}
    for file, text in texts.items():
        tokens = [Token(each[1], *each.span()) for each in _TOKEN.finditer(text) if each[1]]
        # For each open bracket, the record whose fields stand in it and its keyword's index.
        scopes: list[tuple[str, int] | None] = []
        package, head = "", None
        for at, token in enumerate(tokens[:-1]):
            scope = scopes[-1] if scopes else None
            if token.text in "([{":
                is_oneof = at > 1 and tokens[at - 2].text == "oneof"
                opened = scope if is_oneof or (is_flat and token.text == "{") else None
                if token.text == "{" and head is not None:
                    outer = scope[0] if scope else package
                    opened, head = (f"{outer}.{tokens[head + 1].text}".lstrip("."), head), None
                scopes.append(opened)
            elif token.text in ")]}":
                del scopes[-1:]
            elif token.text == prefix and not scopes:
                package = tokens[at + 1].text.strip(";")
            elif token.text in records and _opens(tokens, at) and (scope or not scopes):
                head = at
            elif scope and is_field(tokens, at):
                declared = Declaration(file, text, tokens, at, scope[1])
                found.setdefault((scope[0], token.text), []).append(declared)
    return found


def _opens(tokens: Sequence[Token], at: int) -> bool:
    """A keyword may also be the name of a field."""
    return (
        at + 2 < len(tokens)
        and tokens[at + 1].text.isidentifier()
        and tokens[at + 2].text in "{(@$"
    )
