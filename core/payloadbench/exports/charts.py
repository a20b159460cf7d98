"""The geometry of the report's charts. Across is in percent, so they fit any width unscaled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from statistics import median
from typing import Literal

# A bar more than this many times the median, and than the baseline, is cut short.
OUTLIER = 4
PLOT_HEIGHT = 260
LABEL_HEIGHT = 14


@dataclass(frozen=True)
class Bar:
    format: str
    label: str
    text: str
    # One part, or the stacked ones in the order of the chart's legend.
    parts: Sequence[float]
    low: float | None = None
    high: float | None = None
    baseline: bool = False
    lossy: bool = False

    @property
    def value(self) -> float:
        return sum(self.parts)


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: list[Bar]
    legend: Sequence[str] = ()
    # Set on charts that stand side by side and must share one scale.
    scale: float | None = None
    kind: Literal["bars"] = "bars"

    @property
    def full_scale(self) -> float:
        if self.scale:
            return self.scale
        values = [bar.value for bar in self.bars]
        cap = max(OUTLIER * median(values), *(bar.value * bar.baseline for bar in self.bars))
        ends = [min(max(b.value, b.high or 0), 1.2 * b.value) for b in self.bars if b.value <= cap]
        return max(ends) * (1.15 if max(values) > cap else 1) or 1


@dataclass(frozen=True)
class Line:
    format: str
    label: str
    points: Sequence[tuple[float, float]]
    muted: bool = False


@dataclass(frozen=True)
class Axis:
    """Logarithmic."""

    low: float
    high: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        return log10(value / self.low) / log10(self.high / self.low)


@dataclass(frozen=True)
class Plot:
    """Lines, or single points, on logarithmic axes, each named in the right margin."""

    title: str
    lines: list[Line]
    x: Axis
    y: Axis
    height: float
    # Where each line's name goes, by its index.
    label_heights: dict[int, float]
    kind: Literal["plot"] = "plot"


Chart = BarChart | Plot


def plot(
    title: str, lines: list[Line], x_text: Callable[[float], str], y_text: Callable[[float], str]
) -> list[Chart]:
    """The chart, or none when there is too little to draw."""
    lines = [line for line in lines if line.points and min(map(min, line.points)) > 0]
    points = [point for line in lines for point in line.points]
    if len(points) < 2:
        return []
    x, y = _axis([p[0] for p in points], x_text), _axis([p[1] for p in points], y_text)
    ends = {i: line.points[-1][1] for i, line in enumerate(lines)}
    height = max(PLOT_HEIGHT, LABEL_HEIGHT * (len(ends) + 1))
    wanted = {index: height * (1 - y.share(end)) for index, end in ends.items()}
    return [Plot(title, lines, x, y, height, _spread(wanted, height))]


def _axis(values: list[float], text: Callable[[float], str]) -> Axis:
    low, high = min(values) / 1.15, max(values) * 1.15
    decades = range(floor(log10(low)), ceil(log10(high)) + 1)
    ticks: list[float] = []
    for steps in ((1,), (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 5, 7)):
        ticks = [t for decade in decades for s in steps if low <= (t := s * 10.0**decade) <= high]
        if len(ticks) >= 3:
            break
    ticks = ticks[:: ceil(len(ticks) / 5) or 1] or [values[0]]
    return Axis(low, high, [(tick, text(tick)) for tick in ticks])


def _spread(wanted: dict[int, float], height: float) -> dict[int, float]:
    """Move labels apart, downwards first and then back up from the bottom edge."""
    order = sorted(wanted, key=wanted.__getitem__)
    placed, floor_at = {}, 0.0
    for index in order:
        placed[index] = max(wanted[index], floor_at)
        floor_at = placed[index] + LABEL_HEIGHT
    for index in reversed(order):
        placed[index] = min(placed[index], height)
        height = placed[index] - LABEL_HEIGHT
    return placed
