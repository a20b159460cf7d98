"""A run's report on what to do: the ladder, its worth, and the deliveries behind it."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.travel import PLAIN
from payloadbench.analysis.types import Step, Verdict, Worth
from payloadbench.analysis.wording import byte_count, format_label, number
from payloadbench.delivery.types import BATCHES, Way
from payloadbench.exports.charts import Line, plot
from payloadbench.exports.document import Section, Table


def ladder(verdict: Verdict) -> Iterator[Section]:
    if len(verdict.steps) > 1:
        rows = [
            [
                step.label,
                _advice(step),
                wording.amount(step.value, step.unit),
                "" if step.saving is None else wording.signed_percent(1, 1 - step.saving),
            ]
            for step in verdict.steps
        ]
        yield Section(
            "Steps, cheapest first",
            text="Each change is against the last advised step above it.",
            table=Table(["Step", "Advice", "A message", "Change"], rows, text_columns=2),
        )


def worth(found: Worth) -> Iterator[Section]:
    columns: dict[str, list[float | None]] = {
        "GB sent": [cost.gb_sent for cost in found.costs],
        "GB stored": [cost.gb_stored for cost in found.costs],
        found.cores_label: [cost.cores for cost in found.costs],
        "Money": [cost.money for cost in found.costs],
        "Money saved": [cost.money_saved for cost in found.costs],
    }
    shown = {name: figures for name, figures in columns.items() if any(figures)}
    rows = [
        [
            cost.label + " (not advised)" * (not cost.advised),
            *("" if each[row] is None else number(each[row] or 0) for each in shown.values()),
        ]
        for row, cost in enumerate(found.costs)
    ]
    if shown:
        yield Section(
            "What it is worth in a month", points=found.formula, table=Table(["Step", *shown], rows)
        )


def deliveries(focus: Focus) -> Iterator[Section]:
    """Under the compression that is planned, or zstd where batches do not have that one."""
    found, planned = focus.evidence.deliveries, focus.route.planned
    baseline = focus.sizes.get(focus.selection.baseline_format)
    if found is None or baseline is None or baseline.messages == 1:
        return
    packed = planned.compression if planned.delivery == "kafka" else "zstd"
    ways = {
        "Alone": PLAIN,
        "Alone, zstd": Way("single", None, "zstd"),
        "Dictionary": Way("dictionary", None, "zstd"),
        "Stream, gzip": Way("stream", None, "gzip"),
        **{f"Kafka {batch:,}": Way("kafka", batch, packed) for batch in BATCHES},
    }
    reasons = [
        focus.evidence.why_not(baseline, way)
        for way in ways.values()
        if focus.wire_bytes(baseline.format, way) is None
    ]
    sizes = sorted(focus.sizes.values(), key=lambda size: size.bytes)
    figures = [{way: focus.wire_bytes(size.format, way) for way in ways.values()} for size in sizes]
    measured = {name: way for name, way in ways.items() if any(each[way] for each in figures)}
    rows, lines = [], []
    for size, by_way in zip(sizes, figures, strict=True):
        label = wording.marked(format_label(size.format), focus.is_lossy(size))
        cells = [by_way[way] for way in measured.values()]
        rows.append([label, *("" if cell is None else byte_count(cell) for cell in cells)])
        points = [(way.batch, wire) for way, wire in by_way.items() if way.batch and wire]
        lines.append(Line(size.format, label, points))
    yield Section(
        "As the messages travel",
        text=f"Bytes a message, framing included. Batches are {wording.compressed(packed)}.",
        points=[*found.notes, *dict.fromkeys(reasons)],
        charts=plot("Bytes a message by the size of a batch", lines, wording.in_full, byte_count),
        table=Table(["Format", *measured], rows),
    )


def _advice(step: Step) -> str:
    if step.kind == "today":
        return ""
    return f"{'Advised' if step.advised else 'Not advised'}. {step.note}"
