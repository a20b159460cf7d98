"""A run's figures as tables."""

from typing import get_args

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus, is_compression
from payloadbench.analysis.types import Delivery, Ratio, Traffic
from payloadbench.analysis.wording import byte_count, duration, format_label, marked
from payloadbench.compression import WireCompression
from payloadbench.exports.document import Table
from payloadbench.results import COMPRESSIONS, Measurement
from payloadbench.run import Run

_SHOWN = ("decode_read", "decode", "build_encode", "memory_retained", "memory_allocated")


def size_table(run: Run, baseline_format: str) -> Table:
    """Every payload and sweep point, smallest format first."""
    order = {p: i for i, p in enumerate(dict.fromkeys((s.payload, s.items) for s in run.sizes))}
    baselines = {(s.payload, s.items): s.bytes for s in run.sizes if s.format == baseline_format}
    rows = []
    for size in sorted(run.sizes, key=lambda s: (order[s.payload, s.items], s.bytes)):
        against = baselines.get((size.payload, size.items))
        rows.append(
            [
                wording.point_label(size.payload, size.items),
                marked(format_label(size.format), size.fidelity == "lossy"),
                f"{size.bytes:,}",
                "" if against is None else wording.signed_percent(against, size.bytes),
                *(f"{size.compressed[c]:,}" if c in size.compressed else "" for c in COMPRESSIONS),
            ]
        )
    header = ["Payload", "Format", "Bytes", f"Against {format_label(baseline_format)}"]
    return Table([*header, *COMPRESSIONS], rows, text_columns=2)


def metric_table(focus: Focus, ratios: list[Ratio]) -> Table:
    """One environment's codecs, fastest first."""
    lead = focus.selection.time_metric
    metrics = [metric for metric in dict.fromkeys([lead, *_SHOWN]) if metric in focus.figures]
    metrics = metrics or [metric for metric in focus.figures if not is_compression(metric)]
    standings = {
        (r.codec, r.format): _standing(r)
        for r in ratios
        if r.metric == lead and r.environment == focus.selection.environment
    }
    figures = [m for metric in metrics for m in focus.figures[metric]]
    lossy = {(m.codec, m.format) for m in figures if focus.is_lossy(m)}
    rows = [
        [
            marked(key[0], key in lossy),
            standings.get(key, ""),
            *(_figure(focus.figure(metric, *key)) for metric in metrics),
        ]
        for key in dict.fromkeys((m.codec, m.format) for m in figures)
    ]
    labels = [wording.metric_label(metric).capitalize() for metric in metrics]
    return Table(["Codec", "Time against the baseline", *labels], rows, text_columns=2)


def delivery_table(deliveries: list[Delivery]) -> Table:
    measured = any(delivery.measured_ns for delivery in deliveries)
    rows = [
        [
            marked(d.codec, d.lossy),
            d.compression,
            duration(d.total_ns),
            *([duration(d.measured_ns) if d.measured_ns else "n/a"] if measured else []),
            _against_gzipped_json(d.wire_bytes, d.traffic_saved),
            _against_gzipped_json(d.client_memory_bytes, d.client_memory_saved),
        ]
        for d in deliveries
    ]
    times = ["Modelled", "Measured"] if measured else ["Modelled"]
    return Table(["Codec", "Compression", *times, "Traffic", "Client memory"], rows, text_columns=2)


def traffic_table(traffic: list[Traffic]) -> Table:
    monthly: dict[tuple[str, str], float] = {
        (each.format, each.compression): each.bytes_per_month for each in traffic
    }
    names = [name for name in get_args(WireCompression) if any(name in key for key in monthly)]
    rows = [
        [
            marked(format_label(format_id), lossy),
            *(
                byte_count(monthly[format_id, name]) if (format_id, name) in monthly else ""
                for name in names
            ),
        ]
        for format_id, lossy in dict.fromkeys((each.format, each.lossy) for each in traffic)
    ]
    return Table(["Format", *("Uncompressed" if n == "none" else n for n in names)], rows)


def _standing(ratio: Ratio) -> str:
    if ratio.standing == "baseline":
        return "baseline"
    return wording.judged_ratio(ratio.ratio, ratio.low, ratio.high, ratio.finding, "ns")


def _figure(measurement: Measurement | None) -> str:
    return wording.amount(measurement.value, measurement.unit) if measurement else "n/a"


def _against_gzipped_json(value: float | None, saved: float | None) -> str:
    if value is None:
        return "n/a"
    return byte_count(value) + (f" ({wording.signed_percent(1, 1 - saved)})" if saved else "")
