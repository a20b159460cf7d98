"""Picking among contenders. A change must be clear, and large enough to be worth its trouble."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

from payloadbench.analysis.standing import judge
from payloadbench.analysis.types import Standing, StepKind
from payloadbench.analysis.verdict.contest import Contender, Contest
from payloadbench.results import FORMAT_LABELS

Reason = Literal[
    # No verdict.
    "all_lossy",
    "no_baseline",
    "too_few_samples",
    # Keep.
    "already_best",
    "unclear",
    "too_small",
    # Switch.
    "baseline_lossy",
    "same_format",
    "other_format",
]


KINDS: tuple[StepKind, ...] = get_args(StepKind)
# Where a step needs another saving than its contest's. A setting pays sooner. Fitting types alone
# must carry a whole migration if the format did not pay by itself.
WORTH_A_SETTING = 0.05
WORTH_A_FORMAT_FOR_ITS_TYPES = 0.30
LEVEL = 0.005
_USUAL_FIRST = {format_id: place for place, format_id in enumerate(FORMAT_LABELS)}


@dataclass(frozen=True)
class Rung:
    """The best that one kind of step can do, after the cheaper ones that were taken."""

    kind: StepKind
    before: Contender
    best: Contender
    # Ahead by more than noise.
    clear: bool
    taken: bool
    # The figure at which it would just be worth its trouble.
    pays_at: float | None = None


@dataclass(frozen=True)
class Decision:
    reason: Reason
    # The exact contender with the least figure. With "all_lossy", the lossy one.
    leader: Contender
    pick: Contender | None = None
    tied: list[Contender] = field(default_factory=list)
    rungs: list[Rung] = field(default_factory=list)
    # Those that may be worth a switch from the pick, with how much they may save at most.
    undecided: list[tuple[Contender, float]] = field(default_factory=list)


def decide(contest: Contest) -> Decision:
    """The contest must have a contender."""
    exact = [contender for contender in contest.contenders if not contender.lossy]
    if not exact:
        return Decision("all_lossy", contest.contenders[0])
    leader, current = exact[0], contest.current
    if current is None:
        return Decision("no_baseline", leader)
    rivals = [contender for contender in contest.contenders if contender is not current]
    standings = _standings(contest, current, rivals)
    judged = [(r, s) for r, s in zip(rivals, standings, strict=True) if not r.lossy]
    if contest.method == "estimate" or (judged and all(s == "estimate" for _, s in judged)):
        return Decision("too_few_samples", leader)
    if current.lossy:
        pick = next((c for c in exact if _follows(c, current) and not c.choice.tuned), leader)
        rung = Rung(_kind(pick, current), current, pick, clear=True, taken=True)
        return Decision("baseline_lossy", leader, pick, _tied(contest, pick, exact), [rung])
    rungs = list(_climb(contest, current, judged))
    pick = next((rung.best for rung in reversed(rungs) if rung.taken), current)
    reason: Reason = (
        "same_format" if pick.choice.format == current.choice.format else "other_format"
    )
    if pick is current:
        reason = _reason_to_keep(leader, current, judged)
        if reason == "too_few_samples":
            return Decision(reason, leader)
    tied = _tied(contest, pick, exact)
    return Decision(reason, leader, pick, tied, rungs, _undecided(contest, pick, exact))


def _climb(
    contest: Contest, current: Contender, judged: list[tuple[Contender, Standing]]
) -> Iterator[Rung]:
    """A step must pay against the best that a cheaper one can do, advised or not."""
    pick = cheaper = current
    for kind in KINDS:
        sets_the_way = kind in ("batch", "dictionary")
        here = [
            (each, standing)
            for each, standing in judged
            if _kind(each, current) == kind and (sets_the_way or _follows(each, pick))
        ]
        if not here:
            continue
        clear = [each for each, standing in here if standing == "better"]
        if pick is not current:
            against_pick = _standings(contest, pick, clear)
            clear = [c for c, s in zip(clear, against_pick, strict=True) if s == "better"]
        best = clear[0] if clear else here[0][0]
        if contest.method == "exact" and kind.startswith("format") and clear:
            # A few bytes should not put a rare format before a common one, or before the pick's.
            level = [each for each in clear if not _pays(best, each, LEVEL)]
            level = [each for each in level if each.choice.format == pick.choice.format] or level
            best = min(
                level, key=lambda each: _USUAL_FIRST.get(each.choice.format, len(_USUAL_FIRST))
            )
        if kind == "batch":
            # The least wait that gets nearly all of the gain.
            near = [each for each, _ in here if not _pays(best, each, contest.worth)]
            best = min(near, key=lambda each: each.choice.batch or 0)
        worth = contest.worth
        if kind == "compress":
            worth = WORTH_A_SETTING
        elif kind == "format_and_types" and _kind(pick, current) not in ("types", "format"):
            worth = WORTH_A_FORMAT_FOR_ITS_TYPES
        # A batch or a dictionary includes compressing, and types include a new format.
        bar = pick if sets_the_way or kind == "format_and_types" else cheaper
        taken = best in clear and _pays(best, bar, worth)
        yield Rung(kind, pick, best, best in clear, taken, bar.value * (1 - worth))
        if taken:
            pick = cheaper = best
        elif best in clear and not sets_the_way and best.value < cheaper.value:
            cheaper = best


def _kind(contender: Contender, current: Contender) -> StepKind:
    """The dearest step on the way from one to the other."""
    new, old = contender.choice, current.choice
    if new.format != old.format:
        return "format_and_types" if new.tuned else "format"
    if new.tuned:
        return "types"
    if new.codec != old.codec:
        return "library"
    if new.delivery == "dictionary":
        return "dictionary"
    return "compress" if new.batch == old.batch else "batch"


def _follows(contender: Contender, pick: Contender) -> bool:
    """Whether it needs no batch or dictionary that the pick lacks, and so may claim its gain."""
    ours, theirs = contender.choice, pick.choice
    return ours.batch == theirs.batch and ours.delivery in (
        theirs.delivery,
        "single",
        "stream",
    )


def _reason_to_keep(
    leader: Contender, current: Contender, judged: list[tuple[Contender, Standing]]
) -> Reason:
    if leader is current or leader.value == current.value:
        return "already_best"
    standing = next(standing for rival, standing in judged if rival is leader)
    if standing == "estimate":
        return "too_few_samples"
    return "too_small" if standing == "better" else "unclear"


def _pays(candidate: Contender, against: Contender, worth: float) -> bool:
    saving = against.value - candidate.value
    return saving > 0 and saving >= against.value * worth


def _tied(contest: Contest, pick: Contender, exact: list[Contender]) -> list[Contender]:
    """Each other format or codec once, at its best."""
    best = {(pick.choice.format, pick.choice.codec): pick}
    for each in exact:
        if _follows(each, pick) and each.choice.tuned <= pick.choice.tuned:
            best.setdefault((each.choice.format, each.choice.codec), each)
    others = [contender for contender in best.values() if contender is not pick]
    standings = _standings(contest, pick, others)
    return [other for other, s in zip(others, standings, strict=True) if s == "tie"]


def _undecided(
    contest: Contest, pick: Contender, exact: list[Contender]
) -> list[tuple[Contender, float]]:
    """A tie is a reason to keep only if its interval rules out a saving that would pay."""
    others = [each for each in exact if each.choice.codec != pick.choice.codec]
    judged = judge(pick.figure, [other.figure for other in others], contest.method)
    return [
        (other, 1 - each.low)
        for other, each in zip(others, judged, strict=True)
        if each.finding == "inconclusive" and each.low and 1 - each.low >= contest.worth
    ]


def _standings(contest: Contest, against: Contender, others: list[Contender]) -> list[Standing]:
    figures = [other.figure for other in others]
    return [each.standing for each in judge(against.figure, figures, contest.method)]
