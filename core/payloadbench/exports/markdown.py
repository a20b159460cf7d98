"""A document as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator

from payloadbench.exports.document import Document, Section, Table
from payloadbench.exports.text import printable

_SPECIAL = re.compile(
    r"""[\\`*\[\]<>|&~#$@]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore inside a word is harmless
    | :(?=\S) | (?<=www)\.          # these would make links and emoji
    | ^[-+](?!\d)                   # a bullet or a rule, but not a figure's sign
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def to_markdown(document: Document) -> str:
    blocks = [
        f"## {escape(document.title)}",
        f"**{escape(document.headline)}**",
        _bullets([*document.details, *document.caveats]),
        " · ".join(escape(fact) for fact in document.facts),
        *(block for section in document.sections for block in _section(section)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escape(text: str) -> str:
    escaped = _SPECIAL.sub(r"\\\g<0>", printable(text).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def _section(section: Section) -> Iterator[str]:
    if not (section.points or section.table or section.diff):
        return
    yield f"### {escape(section.title)}"
    yield escape(section.text)
    yield _bullets(section.points)
    if section.table:
        yield markdown_table(section.table)
    if section.diff:
        longest = max(map(len, re.findall("`+", section.diff)), default=0)
        fence = "`" * max(3, longest + 1)
        lines = map(printable, section.diff.splitlines())
        yield "\n".join([f"{fence}diff", *lines, fence])


def _bullets(points: list[str]) -> str:
    return "\n".join(f"- {escape(point)}" for point in points)


def markdown_table(table: Table) -> str:
    rule = ["---" if i < table.text_columns else "--:" for i in range(len(table.header))]
    header, *rows = ([escape(cell) for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
