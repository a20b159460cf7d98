"""A split run as a document, for a review."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.endpoints import Endpoint, Endpoints
from payloadbench.analysis.wording import byte_count
from payloadbench.exports.charts import Bar, BarChart
from payloadbench.exports.document import Document, Section, Table
from payloadbench.exports.run_report import labels
from payloadbench.run import Run

_MOST_BARS = 12


def endpoint_report(run: Run, table: Endpoints, *, brief: bool = False) -> Document:
    sections = [*_table(table), *([] if brief else _formats(table)), *_left_out(table, brief)]
    return Document(
        title=run.name,
        facts=list(labels(run)),
        headline=f"{run.error.title}: {run.error.detail}" if run.error else table.headline,
        details=table.details,
        caveats=table.caveats,
        sections=[*sections, *([Section("Notes", points=run.notes)] if run.notes else [])],
    )


def advice(row: Endpoint) -> str:
    """As in "Turn on gzip, then move to Protobuf + gzip"."""
    first, *rest = [step.label for step in row.steps] or ["Keep it"]
    if row.saves is None:
        return row.error or "Waiting"
    return ", then ".join([first, *(label[0].lower() + label[1:] for label in rest)])


def _table(table: Endpoints) -> Iterator[Section]:
    if not table.items:
        return
    rows = [
        [
            row.name,
            wording.choice_label(row.today) if row.today else "",
            advice(row),
            "" if row.weight is None else wording.in_full(row.weight),
            *_figures(row.bytes_today, row.saves),
        ]
        for row in table.items
    ]
    calls = wording.in_full(sum(row.weight or 0 for row in table.items))
    rows.append(["Total", "", "", calls, *_figures(table.bytes_today, table.saves)])
    bars = [
        Bar(row.advised.format, row.name, byte_count(row.saves), [row.saves])
        for row in table.items[:_MOST_BARS]
        if row.advised and row.saves and row.saves > 0
    ]
    yield Section(
        "Savings, largest first",
        text="Bodies only, over all calls. Today's bytes have the compression that was recorded.",
        charts=[BarChart("Bytes saved", bars, scale=bars[0].value)] if bars else [],
        table=Table(["Endpoint", "Today", "Best step", "Calls", "Bytes", "Saves", "%"], rows, 3),
    )
    timed = [
        [row.name, wording.duration(row.codec_ns_today), wording.duration(row.codec_ns_advised)]
        for row in table.items
        if row.codec_ns_today and row.codec_ns_advised
    ]
    if timed:
        text = "Writing, compressing and reading one message, on a worker."
        yield Section("Time", text, table=Table(["Endpoint", "Today", "As advised"], timed))


def _figures(today: float | None, saves: float | None) -> list[str]:
    if today is None or saves is None:
        return ["", "", ""]
    change = wording.signed_percent(today, today - saves)
    return [byte_count(round(today)), byte_count(round(saves)), change]


def _formats(table: Endpoints) -> Iterator[Section]:
    rows = [
        [
            wording.format_label(each.format),
            byte_count(round(each.bytes)),
            wording.signed_percent(each.own_bytes, each.bytes),
            f"{each.larger_for:,}",
        ]
        for each in table.formats
    ]
    if rows:
        yield Section(
            "One format for all",
            text="Against keeping today's formats, both with the compression that is advised.",
            table=Table(["Format", "Bytes", "Change", "Rows that grow"], rows),
        )


def _left_out(table: Endpoints, brief: bool) -> Iterator[Section]:
    rows = [
        [
            " ".join(filter(None, [r.method, (r.host or "") + (r.route or ""), r.direction]))
            or "Several",
            r.why,
            f"{r.calls:,}",
        ]
        for r in table.left_out
        if not (brief and r.reason == "not-data")
    ]
    if rows:
        yield Section("Left out", table=Table(["What", "Why", "Calls"], rows, text_columns=2))
