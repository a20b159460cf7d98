"""What a sceptical colleague asks next: the ties, the price of the pick, and who was left out."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus, message_bytes
from payloadbench.analysis.standing import SIZE_TIE, Figure, judge
from payloadbench.analysis.verdict.contest import WORTH_ON_THE_WIRE, Contender, Contest
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.wording import byte_count, format_label


def rivals(contest: Contest, decision: Decision) -> Iterator[str]:
    pick, leader = decision.pick, decision.leader
    if pick and decision.tied:
        named = wording.listing([_at(contest, tied) for tied in decision.tied])
        if contest.method == "exact":
            yield f"Within {wording.percent(SIZE_TIE)} of {pick.label}, so a tie: {named}."
        else:
            yield f"No clear difference from {pick.label}: {named}."
    if pick and pick is not contest.current and pick is not leader and leader not in decision.tied:
        yield (
            f"{_at(contest, leader)} is ahead of it, but not clearly enough, or by too little, "
            "to be worth the change."
        )
    lossy = [
        c for c in contest.contenders if c.lossy and c.value < leader.value and c != contest.current
    ]
    if lossy:
        named = wording.listing([_at(contest, contender) for contender in lossy])
        yield f"Left out for changing the data: {named}."


def sizes(focus: Focus, format_id: str, *, uncompressed: bool) -> Iterator[str]:
    """The format's size against the baseline's, with gzip above all: most APIs have it on."""
    ours, theirs = focus.sizes.get(format_id), focus.sizes.get(focus.selection.baseline_format)
    if ours is None or theirs is None or ours is theirs:
        return
    label, baseline = format_label(ours.format), format_label(theirs.format)
    our_raw, their_raw = message_bytes(ours, "none") or 0, message_bytes(theirs, "none") or 0
    if uncompressed:
        yield (
            f"Uncompressed, {label} takes {byte_count(our_raw)}, "
            f"{wording.more_or_less(our_raw, their_raw)} {baseline} at {byte_count(their_raw)}."
        )
    our_gzip, their_gzip = message_bytes(ours, "gzip"), message_bytes(theirs, "gzip")
    if our_gzip is None or their_gzip is None or focus.question.compression == "gzip":
        return
    if our_gzip >= our_raw and their_gzip >= their_raw:
        yield "gzip does not help: it makes both larger."
        return
    sentence = (
        f"With gzip on both, {label} takes {byte_count(our_gzip)}, "
        f"{wording.more_or_less(our_gzip, their_gzip)} {baseline} at {byte_count(their_gzip)}."
    )
    if min(our_gzip, our_raw) > their_gzip * (1 - WORTH_ON_THE_WIRE) and our_raw < their_raw:
        sentence += " If you can compress, size alone is no reason to switch."
    yield sentence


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
