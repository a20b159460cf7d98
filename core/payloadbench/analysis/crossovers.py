"""Where a ranking reverses, along a sweep or from one payload to the next."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from math import exp, log
from typing import Literal

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.standing import Figure, judge
from payloadbench.analysis.types import Crossover, Point

MOST_AGAINST_THE_BASELINE = 6

PointKey = tuple[str, int | None]


@dataclass(frozen=True)
class _Lines:
    """One chart: each exact format's or codec's figure at each point that it has."""

    metric: str
    baseline: str | None
    figures: dict[PointKey, dict[str, Figure]]


def crossovers(focus: Focus) -> list[Crossover]:
    points = axis(focus)
    if len(points) < 2:
        return []
    metrics = dict.fromkeys(
        [focus.selection.time_metric, "build_encode", focus.selection.memory_metric]
    )
    charts = [_size_lines(focus), *(_metric_lines(focus, metric) for metric in metrics)]
    return [found for lines in charts for found in _crossings(focus, lines, points)]


def axis(focus: Focus) -> list[PointKey]:
    """The selected payload's sweep. Without one, the payloads from the smallest as JSON."""
    sizes, payload = focus.run.sizes, focus.selection.payload
    sweep = sorted({s.items for s in sizes if s.payload == payload and s.items is not None})
    if payload is not None and len(sweep) > 1:
        return [(payload, items) for items in sweep]
    as_json = [s for s in sizes if s.format == "json" and s.items == focus.selection.items]
    as_json.sort(key=lambda size: size.bytes / max(size.messages, 1))
    return [(size.payload, size.items) for size in as_json]


def _size_lines(focus: Focus) -> _Lines:
    figures: dict[PointKey, dict[str, Figure]] = defaultdict(dict)
    for size in focus.run.sizes:
        wire = focus.evidence.message_bytes(size, focus.way)
        if wire is not None and not focus.is_lossy(size):
            figures[size.payload, size.items][size.format] = Figure(wire)
    return _Lines("size", focus.selection.baseline_format, figures)


def _metric_lines(focus: Focus, metric: str) -> _Lines:
    figures: dict[PointKey, dict[str, Figure]] = defaultdict(dict)
    for m in focus.run.measurements:
        wanted = m.metric == metric and m.environment == focus.selection.environment
        if wanted and not focus.is_lossy(m):
            figures[m.payload, m.items][m.codec] = Figure.of(m)
    return _Lines(metric, focus.selection.baseline_codec, figures)


def _crossings(focus: Focus, lines: _Lines, points: list[PointKey]) -> list[Crossover]:
    """Every change of the lead, then the first few that only involve the baseline."""
    present = [at for point in points if (at := lines.figures.get(point))]
    leaders = [min(at, key=lambda name: at[name].value) for at in present]
    leads = [
        found
        for pair in combinations(dict.fromkeys(leaders), 2)
        for found in _reversals(focus, lines, points, pair)
        if found.kind == "lead"
    ]
    rivals = dict.fromkeys(name for at in present for name in at if name != lines.baseline)
    others = (
        found
        for rival in rivals
        for found in _reversals(focus, lines, points, (lines.baseline or "", rival))
        if found.kind == "baseline"
    )
    shown = [*leads, *islice(others, MOST_AGAINST_THE_BASELINE)]
    return sorted(shown, key=lambda found: (found.kind != "lead", found.items or 0))


def _reversals(
    focus: Focus, lines: _Lines, points: list[PointKey], pair: tuple[str, str]
) -> Iterator[Crossover]:
    """Only a clear lead that turns into a clear lead of the other counts: noise crosses often."""
    shared = [p for p in points if all(name in lines.figures.get(p, {}) for name in pair)]
    orders = {lines.figures[p][pair[0]].value < lines.figures[p][pair[1]].value for p in shared}
    if len(orders) < 2:
        return
    last: tuple[PointKey, str] | None = None
    for point in shared:
        ahead = _clearly_ahead(focus, lines, point, pair)
        if ahead is None:
            continue
        if last and last[1] != ahead:
            yield _crossover(focus, lines, last, (point, ahead))
        last = point, ahead


def _clearly_ahead(
    focus: Focus, lines: _Lines, point: PointKey, pair: tuple[str, str]
) -> str | None:
    one, other = (lines.figures[point][name] for name in pair)
    standing = judge(one, [other], focus.method(lines.metric))[0].standing
    return {"worse": pair[0], "better": pair[1]}.get(standing)


def _crossover(
    focus: Focus, lines: _Lines, before: tuple[PointKey, str], after: tuple[PointKey, str]
) -> Crossover:
    (start, old), (end, new) = before, after
    leads = all(
        lines.figures[point][name].value <= min(f.value for f in lines.figures[point].values())
        for point, name in (before, after)
    )
    kind: Literal["lead", "baseline"] = "lead" if leads else "baseline"
    items = _meeting_point(lines, start, end, old, new)
    label = wording.format_label if lines.metric == "size" else str
    subject = wording.metric_label(lines.metric).capitalize()
    if lines.metric == "size" and focus.way.compression != "none":
        subject += f" with {focus.way.compression}"
    if start[0] == end[0]:
        verb = "takes the lead from" if leads else "overtakes"
        story = f"{label(new)} {verb} {label(old)} between {start[1]:,} and {end[1]:,} items"
    else:
        story = f"{label(old)} beats {label(new)} on {start[0]}, but loses to it on {end[0]}"
    return Crossover(
        metric=lines.metric,
        kind=kind,
        ahead_before=old,
        ahead_after=new,
        before=Point(payload=start[0], items=start[1]),
        after=Point(payload=end[0], items=end[1]),
        items=items,
        sentence=f"{subject}: {story}.",
    )


def _meeting_point(lines: _Lines, start: PointKey, end: PointKey, old: str, new: str) -> int | None:
    """Where the straight lines between the two points meet on a log-log chart."""
    values = [lines.figures[point][name].value for point in (start, end) for name in (old, new)]
    if start[0] != end[0] or not start[1] or not end[1] or min(values) <= 0:
        return None
    gap_before, gap_after = abs(log(values[0] / values[1])), abs(log(values[2] / values[3]))
    share = gap_before / (gap_before + gap_after) if gap_before else 0
    return round(exp(log(start[1]) + share * log(end[1] / start[1])))
