"""A report before it takes a form. Every string in it is plain text, for the writer to escape."""

from dataclasses import dataclass, field

from payloadbench.exports.charts import Chart


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    # The columns after these hold figures, and align right.
    text_columns: int = 1


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    points: list[str] = field(default_factory=list)
    # Only HTML draws them, so a table must hold their figures too.
    charts: list[Chart] = field(default_factory=list)
    table: Table | None = None
    diff: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    # Short labels under the title, such as the branch and the date.
    facts: list[str]
    headline: str
    details: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
