"""What a sceptical colleague asks next: the ties, the price of the pick, and who was left out."""

from collections.abc import Iterable, Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus, message_bytes
from payloadbench.analysis.standing import SIZE_TIE, Figure, judge
from payloadbench.analysis.types import Compression
from payloadbench.analysis.verdict.contest import WORTH_ON_THE_WIRE, Contender, Contest
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.wording import byte_count, format_label


def rivals(contest: Contest, decision: Decision) -> Iterator[str]:
    pick, leader = decision.pick, decision.leader
    # A headline that keeps the baseline already names its best rival.
    in_headline = contest.best_rival if pick is contest.current else None
    unnamed = [each for each in decision.tied if each is not in_headline]
    if pick and unnamed:
        named = wording.listing([_at(contest, tied) for tied in unnamed])
        if contest.method == "exact":
            yield f"Within {wording.percent(SIZE_TIE)} of {pick.label}, so a tie: {named}."
        else:
            yield f"No clear difference from {pick.label}: {named}."
    if pick and pick is not contest.current and pick is not leader and leader not in decision.tied:
        yield (
            f"{_at(contest, leader)} is ahead of it, but not clearly enough, or by too little, "
            "to be worth the change."
        )


def left_out(focus: Focus, contest: Contest) -> Iterator[str]:
    """Every lossy choice, with where it shows, since that may be another payload."""
    here = focus.selection.payload, focus.selection.items
    by_place: dict[str, dict[tuple[str, str | None], str]] = {}
    for each in contest.contenders:
        if each.lossy:
            who = each.choice.format, each.choice.codec
            named = by_place.setdefault(focus.losses.where(*who, here), {})
            named.setdefault(who, _at(contest, each))
    for place, named in by_place.items():
        what = f"Left out for changing the data{f' ({place})' * bool(place)}"
        yield f"{what}: {wording.listing([*named.values()])}."


def sizes(focus: Focus, format_id: str, compressions: Iterable[Compression]) -> Iterator[str]:
    """The format's size against the baseline's."""
    label, baseline = format_label(format_id), format_label(focus.selection.baseline_format)
    for compression in compressions:
        if pair := _sizes(focus, format_id, compression):
            opening = "Uncompressed" if compression == "none" else f"With {compression} on both"
            yield (
                f"{opening}, {label} takes {byte_count(pair[0])}, "
                f"{wording.more_or_less(*pair)} {baseline} at {byte_count(pair[1])}."
            )


def compressing_instead(focus: Focus, format_id: str) -> str | None:
    """Where gzip, which most APIs have on, leaves the new format too little to save."""
    raw, gzipped = _sizes(focus, format_id, "none"), _sizes(focus, format_id, "gzip")
    if not raw or not gzipped or min(raw[0], gzipped[0]) <= gzipped[1] * (1 - WORTH_ON_THE_WIRE):
        return None
    return (
        f"But if you can compress, keep {format_label(focus.selection.baseline_format)}: gzip "
        f"takes it to {byte_count(gzipped[1])}, and {format_label(format_id)} to "
        f"{byte_count(gzipped[0])}."
    )


def _sizes(focus: Focus, format_id: str, compression: Compression) -> tuple[float, float] | None:
    ours, theirs = focus.sizes.get(format_id), focus.sizes.get(focus.selection.baseline_format)
    if ours is None or theirs is None or ours is theirs:
        return None
    mine, baseline = message_bytes(ours, compression), message_bytes(theirs, compression)
    return None if mine is None or baseline is None else (mine, baseline)


def cost(focus: Focus, metric: str, format_id: str, codec: str | None) -> Iterator[str]:
    """One more metric for the pick. With no codec named, its format's best exact one stands in."""
    baseline = focus.baseline(metric)
    candidates = [
        m
        for m in focus.figures.get(metric, [])
        if m.format == format_id and codec in (None, m.codec) and not focus.is_lossy(m)
    ]
    if baseline is None or not candidates or candidates[0] is baseline:
        return
    ours = candidates[0]
    # Judged within the whole family, so that this agrees with the table of ratios.
    family = [m for m in focus.figures[metric] if m is not baseline]
    judged = judge(Figure.of(baseline), [Figure.of(m) for m in family], focus.method(metric))
    standing = judged[family.index(ours)].standing
    relation = wording.faster_or_slower if ours.unit == "ns" else wording.more_or_less
    link = {"tie": "no clear difference from", "estimate": "as an estimate, against"}.get(
        standing, relation(ours.value, baseline.value)
    )
    yield (
        f"{wording.metric_label(metric).capitalize()}: "
        f"{ours.codec} takes {wording.amount(ours.value, ours.unit)}, "
        f"{link} {baseline.codec} at {wording.amount(baseline.value, ours.unit)}."
    )


def _at(contest: Contest, contender: Contender) -> str:
    return f"{contender.label} at {contest.amount(contender.value)}"
