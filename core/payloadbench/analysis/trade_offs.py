"""Size against time, with the Pareto front marked."""

from payloadbench.analysis.focus import Focus
from payloadbench.analysis.types import TradeOff


def trade_offs(focus: Focus) -> list[TradeOff]:
    """Smallest first."""
    points = []
    for figure in focus.figures.get(focus.selection.time_metric, []):
        if (wire := focus.wire_bytes(figure.format, focus.way)) is not None:
            points.append((wire, figure.value + _compression_ns(focus, figure.format), figure))
    marked = []
    quickest = float("inf")
    for wire, ns, figure in sorted(points, key=lambda point: point[:2]):
        lossy = focus.is_lossy(figure)
        best = not lossy and ns < quickest
        if best:
            quickest = ns
        marked.append(
            TradeOff(
                format=figure.format, codec=figure.codec, bytes=wire, ns=ns, lossy=lossy, best=best
            )
        )
    return marked


def _compression_ns(focus: Focus, format_id: str) -> float:
    metric = focus.selection.time_metric
    if metric.startswith("request_"):
        return 0
    job = "compress" if metric.endswith("encode") else "decompress"
    return focus.compression_ns(job, format_id, focus.way) or 0
