"""Comparisons and gates as documents."""

from collections.abc import Iterator, Sequence
from itertools import islice

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.sizes import largest_fields
from payloadbench.analysis.comparison.types import (
    Comparison,
    Comparisons,
    MeasurementChange,
    RunLabel,
    SizeChange,
)
from payloadbench.analysis.gate.types import DIRTY, Gate
from payloadbench.delivery.types import Way
from payloadbench.exports.charts import Bar, BarChart, Chart
from payloadbench.exports.document import Document, Section, Table
from payloadbench.exports.readers_report import readers_sections

MOST_CHARTS = 6
FIELDS_A_SIZE = 5
_USUAL_WAYS = (
    Way("kafka", 100, "zstd"),
    Way("stream", None, "gzip"),
    Way("dictionary", None, "zstd"),
)
_METRICS = ("decode_read", "decode_read_some", "build_encode", "memory_retained")
_STATUS_WORDS = {
    "fail": "FAIL",
    "error": "ERROR",
    "warn": "WARNING",
    "skipped": "skipped",
    "pass": "pass",
}


def comparison_report(compared: Comparisons) -> Document:
    # Runs often share a name, so they are called A, B, C, as on the page.
    names = [f"{chr(ord('A') + n)}, {run_label(run)}" for n, run in enumerate(compared.runs)]
    heads = list(zip(names[1:], compared.comparisons, strict=True))
    several = len(heads) > 1
    summaries = [f"{name}: " * several + each.summary for name, each in heads]
    return Document(
        title=" against ".join(dict.fromkeys(run.name for run in reversed(compared.runs))),
        facts=[
            f"{'Head' if n else 'Base'}: {names[n]}, run {run.id}"
            for n, run in enumerate(compared.runs)
        ],
        headline=summaries[0],
        details=[
            *summaries[1:],
            *(
                f"{name}: " * several + each.compatibility.summary
                for name, each in heads
                if each.compatibility
            ),
            *(
                f"{name}: " * several + f"{new} is set against the base's {old}."
                for name, each in heads
                for old, new in each.renamed.items()
            ),
        ],
        caveats=list(dict.fromkeys(note for each in compared.comparisons for note in each.notes)),
        sections=[
            section for name, each in heads for section in _sections(each, f": {name}" * several)
        ],
    )


def gate_report(gate: Gate, *, sizes: bool = True) -> Document:
    checks = [*gate.checks, *gate.warnings]
    checks.sort(key=lambda check: list(_STATUS_WORDS).index(check.status))
    rows = [[_STATUS_WORDS[check.status], check.sentence] for check in checks]
    sections = [Section("Checks", table=Table(["Result", "Check"], rows, 2))] if rows else []
    sections += readers_sections(gate.compatibility)
    if gate.unfilled:
        text = "Their cost does not show in these sizes. Add them to a sample."
        sections.append(Section("New fields that no sample fills", text, points=gate.unfilled))
    if sizes and gate.sizes:
        sections.append(Section("Sizes", table=_size_table(gate.sizes)))
    sections += _delivery_sections(gate.sizes, [gate.rules.way], "As the gate watches them")
    return Document(
        title=run_label(gate.head),
        facts=[],
        headline=gate.summary,
        details=[gate.baseline_note],
        sections=sections,
    )


def run_label(run: RunLabel) -> str:
    commit = run.commit and run.commit[:8] + DIRTY * run.commit.endswith(DIRTY)
    where = " at ".join(filter(None, [run.branch, commit]))
    return f"{run.name} ({where})" if where else run.name


def _sections(comparison: Comparison, suffix: str) -> Iterator[Section]:
    yield from readers_sections(comparison.compatibility, suffix)
    sizes = comparison.sizes
    if sizes:
        yield Section(f"Sizes{suffix}", charts=_size_charts(sizes), table=_size_table(sizes))
    yield from _delivery_sections(sizes, _USUAL_WAYS, f"As the messages travel{suffix}")
    if any(size.fields for size in sizes):
        yield Section(f"Fields that account for it{suffix}", table=_field_table(sizes))
    if shown := [change for change in comparison.measurements if change.metric in _METRICS]:
        yield Section(f"Time and memory{suffix}", table=_measurement_table(comparison, shown))
    uploaded = [change for change in comparison.schemas if change.uploaded]
    for diff, change in {each.diff: each for each in uploaded or comparison.schemas}.items():
        yield Section(f"Schema {change.path} {change.change}{suffix}", diff=diff)


def _size_charts(sizes: list[SizeChange]) -> list[Chart]:
    charts: dict[str, list[Bar]] = {}
    for size in sorted(sizes, key=lambda size: size.head or size.base or 0):
        bars = charts.setdefault(wording.point_label(size.payload, size.items), [])
        for side, value, fidelity in (
            ("base", size.base, size.base_fidelity),
            ("head", size.head, size.head_fidelity),
        ):
            if value is not None:
                label = f"{wording.format_label(size.format)}, {side}"
                text = wording.byte_count(value)
                bars.append(Bar(size.format, label, text, [value], lossy=fidelity == "lossy"))
    return [BarChart(title, bars) for title, bars in islice(charts.items(), MOST_CHARTS)]


def _size_table(sizes: list[SizeChange]) -> Table:
    rows = [
        [
            wording.point_label(size.payload, size.items),
            wording.format_label(size.format),
            _side_bytes(size.base, size.base_fidelity),
            _side_bytes(size.head, size.head_fidelity),
            _change(size.base, size.head),
            _change(size.base_compressed.get("gzip"), size.head_compressed.get("gzip")),
        ]
        for size in sizes
    ]
    return Table(["Payload", "Format", "Base bytes", "Head bytes", "Change", "With gzip"], rows, 2)


def _side_bytes(size: int | None, fidelity: str | None) -> str:
    return "n/a" if size is None else wording.marked(f"{size:,}", fidelity == "lossy")


def _delivery_sections(
    sizes: list[SizeChange], ways: Sequence[Way], title: str
) -> Iterator[Section]:
    rows = [
        [
            wording.point_label(size.payload, size.items),
            way.label,
            wording.format_label(size.format),
            *("n/a" if side is None else wording.in_full(side) for side in (each.base, each.head)),
            _change(each.base, each.head),
        ]
        for way in ways
        for size in sizes
        for each in size.deliveries
        if each.way == way
    ]
    if rows:
        table = Table(["Payload", "Sent", "Format", "Base", "Head", "Change"], rows, 3)
        yield Section(title, "Bytes a message, framing included.", table=table)


def _field_table(sizes: list[SizeChange]) -> Table:
    rows = [
        [
            wording.point_label(size.payload, size.items),
            wording.format_label(size.format),
            field.path or "(root)",
            f"{field.base:,}",
            f"{field.head:,}",
            f"{field.head - field.base:+,}",
        ]
        for size in sizes
        for field in largest_fields(size.fields, FIELDS_A_SIZE + 1)
    ]
    return Table(["Payload", "Format", "Field", "Base bytes", "Head bytes", "Change"], rows, 3)


def _measurement_table(comparison: Comparison, changes: list[MeasurementChange]) -> Table:
    rows = [
        [
            wording.point_label(m.payload, m.items),
            comparison.environments.get(m.head_environment or m.base_environment or "", ""),
            m.codec,
            wording.metric_label(m.metric),
            *("n/a" if v is None else wording.amount(v, m.unit) for v in (m.base, m.head)),
            f"{wording.signed_percent(1, m.ratio)}: " * (m.ratio < 2)
            + wording.judged_ratio(m.ratio, m.low, m.high, m.finding, m.unit)
            if m.standing and m.ratio is not None
            else "none",
        ]
        for m in changes
    ]
    return Table(["Payload", "Where", "Codec", "Metric", "Base", "Head", "Verdict"], rows, 4)


def _change(base: float | None, head: float | None) -> str:
    return "" if base is None or head is None else wording.signed_percent(base, head)
