"""A decision in one sentence, with its numbers."""

from payloadbench.analysis.verdict.contest import Contender, Contest
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.wording import choice_label, format_label, percent


def headline(contest: Contest, decision: Decision) -> str:
    leader, current, pick = decision.leader, contest.current, decision.pick
    if decision.reason == "all_lossy":
        return (
            "Nothing that was measured gives this data back exactly, so there is no pick. "
            f"The {contest.superlative}, {leader.label}, {contest.says(leader.value)}."
        )
    if current is None:
        return (
            f"{leader.label} {contest.says(leader.value)}, the least here. There is no figure "
            f"for {choice_label(contest.baseline)} to set it against."
        )
    if pick is None:
        if leader is current:
            return f"No verdict: as an estimate, {_ahead(contest, current)}."
        return f"No verdict: as an estimate, {against(contest, leader, current)}."
    if pick is current:
        return f"Keep {current.label}: {_why_keep(contest, decision, current)}."
    if decision.reason == "baseline_lossy":
        return (
            f"{current.label} changes this data. Of the exact choices, "
            f"{against(contest, pick, current)}."
        )
    if decision.reason == "same_format":
        return (
            f"Stay with {format_label(pick.choice.format)} but {_adjustment(pick, current)}: "
            f"{against(contest, pick, current)}."
        )
    return f"{against(contest, pick, current)}."


def against(contest: Contest, one: Contender, other: Contender) -> str:
    relation = contest.relation(one.value, other.value)
    return (
        f"{one.label} {contest.says(one.value)}, "
        f"{relation} {other.label} at {contest.amount(other.value)}"
    )


def _why_keep(contest: Contest, decision: Decision, current: Contender) -> str:
    leader = decision.leader
    if decision.reason == "already_best":
        return _ahead(contest, current)
    figures = f"{contest.amount(current.value)} against {contest.amount(leader.value)}"
    if decision.reason == "too_small" or contest.method == "exact":
        saving = percent(1 - leader.value / current.value)
        return (
            f"the {contest.superlative}, {leader.label}, {contest.says(leader.value)} against "
            f"{contest.amount(current.value)}, and saving {saving} is not worth a switch"
        )
    return (
        f"there is no clear difference between it and the {contest.superlative}, "
        f"{leader.label}, at {figures}"
    )


def _ahead(contest: Contest, current: Contender) -> str:
    following = next((c for c in contest.contenders if c is not current and not c.lossy), None)
    if following is None:
        return (
            f"{current.label} {contest.says(current.value)}, and no other exact choice was measured"
        )
    return against(contest, current, following) + ", its nearest exact rival"


def _adjustment(pick: Contender, current: Contender) -> str:
    steps = []
    if pick.choice.codec != current.choice.codec:
        steps.append("change library")
    if pick.choice.compression != current.choice.compression:
        compression = pick.choice.compression
        steps.append("stop compressing" if compression == "none" else f"use {compression}")
    return " and ".join(steps)
