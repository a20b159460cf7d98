"""Picking among contenders. A change must be clear, and large enough to be worth its trouble."""

from dataclasses import dataclass, field
from typing import Literal

from payloadbench.analysis.standing import judge
from payloadbench.analysis.types import Standing
from payloadbench.analysis.verdict.contest import Contender, Contest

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


@dataclass(frozen=True)
class Decision:
    reason: Reason
    # The exact contender with the least figure. With "all_lossy", the lossy one.
    leader: Contender
    pick: Contender | None = None
    tied: list[Contender] = field(default_factory=list)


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
        return Decision("baseline_lossy", leader, leader, _tied(contest, leader, exact))
    winners = [r for r, s in judged if s == "better" and _pays(contest, r, current)]
    if not winners:
        reason = _reason_to_keep(leader, current, judged)
        if reason == "too_few_samples":
            return Decision(reason, leader)
        return Decision(reason, leader, current, _tied(contest, current, exact))
    pick = _least_trouble(contest, winners, current)
    reason = "same_format" if pick.choice.format == current.choice.format else "other_format"
    return Decision(reason, leader, pick, _tied(contest, pick, exact))


def _reason_to_keep(
    leader: Contender, current: Contender, judged: list[tuple[Contender, Standing]]
) -> Reason:
    if leader is current or leader.value == current.value:
        return "already_best"
    standing = next(standing for rival, standing in judged if rival is leader)
    if standing == "estimate":
        return "too_few_samples"
    return "too_small" if standing == "better" else "unclear"


def _least_trouble(contest: Contest, winners: list[Contender], current: Contender) -> Contender:
    """A bigger change must also pay against the best that a smaller one can do."""

    def trouble(contender: Contender) -> tuple[bool, bool]:
        ours, theirs = contender.choice, current.choice
        return ours.format != theirs.format, ours.codec != theirs.codec

    pick = min(winners, key=trouble)
    for level in sorted(set(map(trouble, winners)))[1:]:
        ahead = [w for w in winners if trouble(w) == level and _pays(contest, w, pick)]
        standings = _standings(contest, pick, ahead)
        pick = next((w for w, s in zip(ahead, standings, strict=True) if s == "better"), pick)
    return pick


def _pays(contest: Contest, candidate: Contender, against: Contender) -> bool:
    saving = against.value - candidate.value
    return saving > 0 and saving >= against.value * contest.worth


def _tied(contest: Contest, pick: Contender, exact: list[Contender]) -> list[Contender]:
    others = [contender for contender in exact if contender is not pick]
    standings = _standings(contest, pick, others)
    return [other for other, s in zip(others, standings, strict=True) if s == "tie"]


def _standings(contest: Contest, against: Contender, others: list[Contender]) -> list[Standing]:
    figures = [other.figure for other in others]
    return [each.standing for each in judge(against.figure, figures, contest.method)]
