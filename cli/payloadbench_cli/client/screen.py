"""A document in a terminal or a log."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from payloadbench.exports.document import Document, Table
from payloadbench.exports.text import printable

# A log has no width of its own, and cutting or folding a figure there helps nobody.
_LOG_WIDTH = 400


def show(document: Document, style: str = "") -> None:
    console = _console()
    console.print(Text.assemble((printable(document.title), "bold underline")))
    console.print(Text(printable(document.headline), f"bold {style}"), soft_wrap=True)
    for line in (*document.details, *document.caveats):
        console.print(f"  {printable(line)}", soft_wrap=True)
    for section in document.sections:
        console.print(Text(f"\n{printable(section.title)}", "bold"))
        for line in filter(None, (section.text, *section.points, *section.diff.splitlines())):
            console.print(f"  {printable(line)}", soft_wrap=True)
        if section.table:
            show_table(section.table)


def show_table(table: Table) -> None:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
    for index, name in enumerate(table.header):
        drawn.add_column(
            Text(printable(name)),
            justify="left" if index < table.text_columns else "right",
            overflow="fold",
        )
    for row in table.rows:
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    _console().print(drawn)


def _console() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    return console
