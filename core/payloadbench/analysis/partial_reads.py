"""The cost of reading against the share of values read, and where lazy formats stop winning."""

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.standing import Figure, judge
from payloadbench.analysis.types import PartialReads, ReadingCost

_LAZY_FORMATS = ("flatbuffers", "capnproto")


def partial_reads(focus: Focus) -> PartialReads | None:
    share = next((size.read_share for size in focus.sizes.values()), None)
    costs = [
        ReadingCost(
            format=some.format,
            codec=some.codec,
            lossy=focus.is_lossy(some),
            lazy=some.format in _LAZY_FORMATS,
            some_ns=some.value,
            all_ns=whole.value,
        )
        for some in focus.figures.get("decode_read_some", [])
        if (whole := focus.figure("decode_read", some.codec, some.format))
    ]
    if share is None or not costs:
        return None
    exact = [cost for cost in costs if not cost.lossy and focus.considers(cost.format)]
    break_even, finding = _race(focus, share, exact)
    if finding and focus.method("decode_read_some") == "estimate":
        finding += " These are estimates, from the quick profile."
    summary = f"The chosen fields hold {wording.percent(share)} of the values. {finding}".strip()
    return PartialReads(share=share, costs=costs, break_even=break_even, summary=summary)


def _race(focus: Focus, share: float, costs: list[ReadingCost]) -> tuple[float | None, str]:
    lazy, eager = ([cost for cost in costs if cost.lazy == each] for each in (True, False))
    if not (lazy and eager):
        return None, ""
    ours, theirs = lazy[0], eager[0]
    standing = _standing(focus, "decode_read_some", ours, theirs)
    if standing == "tie":
        return None, f"There is no clear difference between {ours.codec} and {theirs.codec}."
    if ours.some_ns >= theirs.some_ns:
        speed = wording.faster_or_slower(theirs.some_ns, ours.some_ns)
        return None, f"Reading in place does not win: {theirs.codec} is {speed} {ours.codec}."
    speed = wording.faster_or_slower(ours.some_ns, theirs.some_ns)
    lead = f"{ours.codec} reads them {speed} {theirs.codec}, the best that parses first."
    ours, theirs = (min(each, key=lambda cost: cost.all_ns) for each in (lazy, eager))
    if _standing(focus, "decode_read", ours, theirs) == "tie":
        return None, f"{lead} With every value read, {theirs.codec} draws level."
    if ours.all_ns <= theirs.all_ns:
        return None, f"{lead} {ours.codec} is still ahead with every value read."
    # The first rival to have passed every lazy codec.
    way, rival = min(
        (max(_passes(cost, each) for each in lazy), cost.codec)
        for cost in eager
        if cost.all_ns < ours.all_ns
    )
    at = share + way * (1 - share)
    roughly = wording.percent(float(f"{at:.2g}"))
    return at, f"{lead} For fields of average cost, {rival} overtakes at roughly {roughly}."


def _passes(eager: ReadingCost, lazy: ReadingCost) -> float:
    """How far along from the partial read to the whole one their lines cross."""
    behind = max(eager.some_ns - lazy.some_ns, 0)
    return behind / (behind + lazy.all_ns - eager.all_ns)


def _standing(focus: Focus, metric: str, ours: ReadingCost, theirs: ReadingCost) -> str:
    one, other = (focus.figure(metric, cost.codec, cost.format) for cost in (ours, theirs))
    assert one
    assert other
    return judge(Figure.of(other), [Figure.of(one)], focus.method(metric))[0].standing
