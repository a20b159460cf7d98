"""What a sceptical colleague asks next: the ties, the price of the pick, and who was left out."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.standing import SIZE_TIE, Figure, judge
from payloadbench.analysis.verdict.contest import Contender, Contest
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.wording import byte_count, format_label
from payloadbench.compression import WireCompression


def rivals(contest: Contest, decision: Decision) -> Iterator[str]:
    pick = decision.pick
    # A headline that keeps the baseline already names its best rival.
    in_headline = contest.best_rival if pick is contest.current else None
    unnamed = [each for each in decision.tied if each is not in_headline]
    unnamed = [each for each in unnamed if all(each is not u for u, _ in decision.undecided)]
    if pick and unnamed:
        named = wording.listing([_at(contest, tied) for tied in unnamed])
        if contest.method == "exact":
            yield f"Within {wording.percent(SIZE_TIE)} of {pick.label}, so a tie: {named}."
        else:
            yield f"No clear difference from {pick.label}: {named}."


def left_out(focus: Focus, contest: Contest) -> Iterator[str]:
    """Every lossy choice, with where it shows, since that may be another payload."""
    here = focus.selection.payload, focus.selection.items
    by_place: dict[str, dict[tuple[str, str | None], str]] = {}
    for each in contest.contenders:
        if each.lossy:
            who = each.choice.format, each.choice.codec
            named = by_place.setdefault(focus.evidence.losses.where(*who, here), {})
            named.setdefault(who, _at(contest, each))
    for place, named in by_place.items():
        what = f"Left out for changing the data{f' ({place})' * bool(place)}"
        yield f"{what}: {wording.listing([*named.values()])}."


def sizes(focus: Focus, format_id: str) -> Iterator[str]:
    """The format's size against the baseline's, for a verdict that is about something else."""
    baseline = focus.selection.baseline_format
    both: list[WireCompression] = ["none", focus.route.planned.compression]
    for way in map(
        focus.route.with_compression, dict.fromkeys(both) if format_id != baseline else ()
    ):
        ours, theirs = focus.wire_bytes(format_id, way), focus.wire_bytes(baseline, way)
        if way and ours is not None and theirs is not None:
            plain = way.compression == "none"
            yield (
                f"{'Uncompressed' if plain else f'With {way.compression} on both'}, "
                f"{format_label(format_id)} takes {byte_count(ours)}, "
                f"{wording.more_or_less(ours, theirs)} {format_label(baseline)} at "
                f"{byte_count(theirs)}."
            )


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
    finding = judged[family.index(ours)].finding
    relation = wording.faster_or_slower if ours.unit == "ns" else wording.more_or_less
    link = {
        "equivalent": "the same as",
        "inconclusive": "too close to tell from",
        None: "as an estimate, against",
    }.get(finding, relation(ours.value, baseline.value))
    yield (
        f"{wording.metric_label(metric).capitalize()}: "
        f"{ours.codec} takes {wording.amount(ours.value, ours.unit)}, "
        f"{link} {baseline.codec} at {wording.amount(baseline.value, ours.unit)}."
    )


def _at(contest: Contest, contender: Contender) -> str:
    return f"{contender.label} at {contest.amount(contender.value)}"
