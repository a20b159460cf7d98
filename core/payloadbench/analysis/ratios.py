"""Each codec's figures as ratios to the baseline's."""

from collections.abc import Iterator

from payloadbench.analysis.focus import Focus, is_compression
from payloadbench.analysis.standing import Figure, judge
from payloadbench.analysis.types import Ratio
from payloadbench.results import Measurement


def ratios(focus: Focus) -> list[Ratio]:
    found = []
    for metric in focus.figures:
        for baseline, others in _families(focus, metric):
            figures = [Figure.of(other) for other in others]
            judged = judge(Figure.of(baseline), figures, focus.method(metric))
            found.append(
                Ratio(
                    environment=baseline.environment,
                    codec=baseline.codec,
                    format=baseline.format,
                    metric=metric,
                    ratio=1,
                    standing="baseline",
                )
            )
            found += [
                Ratio(
                    environment=other.environment,
                    codec=other.codec,
                    format=other.format,
                    metric=metric,
                    ratio=each.ratio,
                    low=each.low,
                    high=each.high,
                    standing=each.standing,
                    finding=each.finding,
                )
                for other, each in zip(others, judged, strict=True)
                if each.ratio is not None
            ]
    return found


def _families(focus: Focus, metric: str) -> Iterator[tuple[Measurement, list[Measurement]]]:
    """A compressor is set against itself on the baseline's format, and a transport against the
    oldest that carries that format."""
    figures = focus.figures[metric]
    if is_compression(metric):
        for own in figures:
            if own.format == focus.selection.baseline_format:
                yield own, [m for m in figures if m.codec == own.codec and m is not own]
    elif metric == "round_trip":
        usual = [m for m in figures if m.format == focus.selection.baseline_format]
        if oldest := min(usual, key=lambda m: ("http1" not in m.codec, m.codec), default=None):
            yield oldest, [m for m in figures if m is not oldest]
    elif baseline := focus.baseline(metric):
        yield baseline, [m for m in figures if m is not baseline]
