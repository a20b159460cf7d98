"""Results as CSV: one row for each figure."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from payloadbench.analysis.comparison.types import Comparison, Comparisons
from payloadbench.analysis.endpoints import Endpoints
from payloadbench.analysis.wording import choice_label
from payloadbench.delivery.types import Deliveries, Way
from payloadbench.evolution.summary import example_of
from payloadbench.exports.endpoint_report import advice
from payloadbench.exports.text import printable
from payloadbench.run import Run
from payloadbench.tuning.types import AdviceList

Row = Sequence[str | float | None]

_WHAT = ["payload", "items", "format", "codec", "environment", "metric", "unit"]
# Spreadsheets run a cell that starts with one of these, in its full-width form too.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def run_csv(
    run: Run, deliveries: Deliveries | None = None, tuning: AdviceList | None = None
) -> str:
    header = [*_WHAT, "value", "low", "high", "n", "messages", "fidelity", *Way._fields]
    rows = [*_run_rows(run), *_delivery_rows(run, deliveries or Deliveries())]
    return _write([*header, "path", "kind"], [*rows, *_advice_rows(tuning or AdviceList())])


def endpoints_csv(table: Endpoints) -> str:
    plain = ["method", "route", "direction", "calls", "weight", "bytes_today", "saves"]
    rows = [
        [
            *(getattr(row, name) for name in plain),
            advice(row),
            *(choice_label(each) if each else None for each in (row.today, row.advised)),
        ]
        for row in table.items
    ]
    return _write([*plain, "steps", "today", "advised"], rows)


def comparisons_csv(compared: Comparisons) -> str:
    header = ["base_run", "head_run", *_WHAT, "base", "head", "ratio", "low", "high", "standing"]
    header += ["finding", "base_fidelity", "head_fidelity", "path", "example", *Way._fields]
    rows = [
        [*_padded([each.base.name, each.head.name, *row], header), each.base.id, each.head.id]
        for each in compared.comparisons
        for row in _comparison_rows(each)
    ]
    # Runs often share a name.
    return _write([*header, "base_id", "head_id"], rows)


def _run_rows(run: Run) -> Iterator[Row]:
    for s in run.sizes:
        for metric, value in _size_metrics(s.bytes, s.compressed).items():
            what = [s.payload, s.items, s.format, None, None, metric, "bytes"]
            yield [*what, value, None, None, None, s.messages, s.fidelity]
    labels = {environment.id: environment.label for environment in run.environments}
    for m in run.measurements:
        what = [m.payload, m.items, m.format, m.codec, labels.get(m.environment), m.metric, m.unit]
        yield [*what, m.value, m.low, m.high, m.n, 1, m.fidelity]


def _delivery_rows(run: Run, deliveries: Deliveries) -> Iterator[Row]:
    """Each for one message."""
    fidelities = {(s.payload, s.items, s.format): s.fidelity for s in run.sizes}
    for d in deliveries.items:
        key = (d.payload, d.items, d.format)
        figures = [("delivery_size", "bytes", d.bytes_per_message)]
        if d.compression != "none":
            figures.append(("delivery_compress", "ns", d.compress_ns))
            figures.append(("delivery_decompress", "ns", d.decompress_ns))
        for figure in figures:
            yield [*key, None, None, *figure, None, None, None, 1, fidelities.get(key), *d.way]


def _advice_rows(tuning: AdviceList) -> Iterator[Row]:
    """Each over all of a payload's messages, uncompressed."""
    for t in tuning.totals:
        what = [t.payload, None, t.format, None, None]
        yield [*what, "tuned_size", "bytes", t.tuned_bytes, None, None, None, t.messages]
        for a in tuning.items:
            if (a.payload, a.format) == (t.payload, t.format):
                figure: Row = ["advice_saves", "bytes", a.saves, None, None, None, t.messages]
                yield [*what, *figure, *[None] * 4, a.path, a.kind]


def _comparison_rows(comparison: Comparison) -> Iterator[Row]:
    for s in comparison.sizes:
        old, new = (
            _size_metrics(s.base, s.base_compressed),
            _size_metrics(s.head, s.head_compressed),
        )
        for metric in {**old, **new}:
            base, head = old.get(metric), new.get(metric)
            ratio = head / base if base and head is not None else None
            what = [s.payload, s.items, s.format, None, None, metric, "bytes"]
            yield [*what, base, head, ratio, *[None] * 4, s.base_fidelity, s.head_fidelity]
        for d in s.deliveries:
            ratio = d.head / d.base if d.base and d.head is not None else None
            what = [s.payload, s.items, s.format, None, None, "delivery_size", "bytes"]
            figures = [d.base, d.head, ratio, *[None] * 4]
            yield [*what, *figures, s.base_fidelity, s.head_fidelity, None, None, *d.way]
    for m in comparison.measurements:
        label = comparison.environments.get(m.head_environment or m.base_environment or "")
        what = [m.payload, m.items, m.format, m.codec, label, m.metric, m.unit]
        yield [*what, m.base, m.head, m.ratio, m.low, m.high, m.standing, m.finding]
    for language in comparison.compatibility.languages if comparison.compatibility else ():
        for way in language.directions:
            what = [None, None, language.language, None, None, f"{way.readers}_readers", None]
            told: list[tuple[str, str, str]] = [
                (f.effect, f.path, example_of(f)) for f in way.findings
            ]
            for effect, path, example in told or [(way.outcome, "", "")]:
                yield [*what, *[None] * 5, effect, *[None] * 3, path, example]


def _size_metrics(size: int | None, compressed: dict[str, int]) -> dict[str, int | None]:
    return {"size": size, **{f"size_{name}": value for name, value in compressed.items()}}


def _padded(row: Row, header: Row) -> Row:
    return [*row, *[None] * (len(header) - len(row))]


def _write(header: Row, short_rows: Iterable[Row]) -> str:
    rows = [header, *(_padded(row, header) for row in short_rows)]
    out = io.StringIO()
    # Quoting all text keeps a name in one cell where a spreadsheet also splits at semicolons.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in r] for r in rows)
    return out.getvalue()


def _inert(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
