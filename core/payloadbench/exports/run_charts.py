"""A run's charts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.travel import PLAIN
from payloadbench.analysis.types import Choice, Curves, Delivery, PartialReads, TradeOff
from payloadbench.exports.charts import Bar, BarChart, Chart, Line, plot


def size_charts(focus: Focus) -> list[Chart]:
    ways = [PLAIN, focus.route.planned]
    if focus.route.planned == PLAIN:
        ways[1] = PLAIN._replace(compression="gzip")
    baseline = focus.sizes.get(focus.selection.baseline_format)
    charts: list[BarChart] = []
    for way in ways:
        against = focus.wire_bytes(focus.selection.baseline_format, way)
        bars = [
            Bar(
                format=size.format,
                label=wording.format_label(size.format),
                text=_text(wording.byte_count(wire), wire, None if size is baseline else against),
                parts=[wire],
                baseline=size is baseline,
                lossy=focus.is_lossy(size),
            )
            for size in focus.sizes.values()
            if (wire := focus.wire_bytes(size.format, way)) is not None
        ]
        title = wording.compressed(way.compression) if way.delivery == "single" else way.label
        title = title[0].upper() + title[1:]
        if bars:
            charts.append(BarChart(title, sorted(bars, key=lambda bar: bar.value)))
    scale = max((chart.full_scale for chart in charts), default=None)
    return [replace(chart, scale=scale) for chart in charts]


def metric_charts(focus: Focus) -> list[Chart]:
    charts: list[Chart] = []
    selection = focus.selection
    for metric in dict.fromkeys([selection.time_metric, "build_encode", selection.memory_metric]):
        baseline = focus.baseline(metric)
        bars = [
            Bar(
                format=m.format,
                label=m.codec,
                text=wording.amount(m.value, m.unit),
                parts=[m.value],
                low=m.low,
                high=m.high,
                baseline=m is baseline,
                lossy=focus.is_lossy(m),
            )
            for m in focus.figures.get(metric, [])
        ]
        if bars:
            charts.append(BarChart(wording.metric_label(metric).capitalize(), bars))
    return charts


def delivery_chart(focus: Focus, deliveries: list[Delivery]) -> Chart:
    baseline = (focus.selection.baseline_codec, focus.selection.baseline_compression)
    bars = [
        Bar(
            format=d.format,
            label=wording.choice_label(
                Choice(format=d.format, codec=d.codec, compression=d.compression)
            ),
            text=wording.duration(d.total_ns),
            parts=[d.round_trip_ns, d.transfer_ns, d.decompress_ns, d.decode_ns],
            baseline=(d.codec, d.compression) == baseline,
            lossy=d.lossy,
        )
        for d in deliveries
    ]
    reading = wording.metric_label(focus.read_metric).capitalize()
    legend = ["Round trip", "Transfer", "Decompress", reading]
    return BarChart("Time to usable data", bars, legend)


def trade_off_chart(focus: Focus, points: list[TradeOff]) -> list[Chart]:
    lines = [
        Line(
            format=point.format,
            label=point.codec,
            points=[(point.bytes, point.ns)],
            muted=not point.best,
        )
        for point in points
    ]
    title = f"Size (across) against {wording.metric_label(focus.selection.time_metric)} (up)"
    return plot(title, lines, wording.byte_count, wording.duration)


def partial_read_chart(reads: PartialReads) -> list[Chart]:
    """Straight lines bend on log axes, so each is drawn through several points."""
    if not 0 < reads.share < 1:
        return []
    shares = [reads.share ** (1 - step / 8) for step in range(9)]
    ways = [(share - reads.share) / (1 - reads.share) for share in shares]
    # Each format's quickest codec at either end.
    orders = (reads.costs, sorted(reads.costs, key=lambda cost: cost.all_ns))
    firsts = ({cost.format: cost for cost in reversed(order)} for order in orders)
    best = {cost.codec: cost for first in firsts for cost in first.values()}
    lines = [
        Line(
            cost.format,
            wording.marked(cost.codec, cost.lossy),
            [
                (share, cost.some_ns + way * (cost.all_ns - cost.some_ns))
                for share, way in zip(shares, ways, strict=True)
            ],
        )
        for cost in best.values()
    ]
    title = "Time by the share of values read. Only the ends are measured"
    return plot(title, lines, wording.percent, wording.duration)


def sweep_charts(focus: Focus, curves: Curves | None) -> list[Chart]:
    selection = focus.selection
    sizes = [
        (size.format, wording.format_label(size.format), size.items, wire)
        for size in focus.run.sizes
        if size.payload == selection.payload
        and (wire := focus.evidence.message_bytes(size, focus.way)) is not None
    ]
    charts = _by_items("size", sizes, wording.byte_count)
    for metric, text in (
        (selection.time_metric, wording.duration),
        (selection.memory_metric, wording.byte_count),
    ):
        wanted = (selection.payload, selection.environment, metric)
        figures = [
            (m.format, m.codec, m.items, m.value)
            for m in focus.run.measurements
            if (m.payload, m.environment, m.metric) == wanted
        ]
        charts += _by_items(metric, figures, text)
    if curves:
        totals = [
            (line.choice.format, wording.choice_label(line.choice), point.items, ns)
            for line in curves.lines
            if line.choice.compression == selection.compression
            and line.choice.codec == focus.quickest_codec(line.choice.format)
            for point, ns in zip(curves.points, line.total_ns, strict=True)
            if ns and point.payload == selection.payload
        ]
        charts += _by_items("end_to_end", totals, wording.duration)
    return charts


def _by_items(
    metric: str,
    figures: Iterable[tuple[str, str, int | None, float]],
    text: Callable[[float], str],
) -> list[Chart]:
    series: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for format_id, label, items, value in figures:
        if items:
            series[format_id, label].append((items, value))
    lines = [Line(*name, sorted(points)) for name, points in series.items() if len(points) > 1]
    title = f"{wording.metric_label(metric).capitalize()} by number of items"
    return plot(title, lines, wording.in_full, text)


def _text(figure: str, value: float, baseline: float | None) -> str:
    return f"{figure} ({wording.signed_percent(baseline, value)})" if baseline else figure
