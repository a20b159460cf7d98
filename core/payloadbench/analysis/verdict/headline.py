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
        other = contest.best_rival if leader is current else current
        return f"No verdict: as an estimate, {leader.label} {_beside(contest, leader, other)}."
    if pick is current:
        return f"Keep {current.label}: {_why_keep(contest, decision, current)}."
    comparison = f"{pick.label} {_beside(contest, pick, current)}."
    if decision.reason == "baseline_lossy":
        return f"{current.label} changes this data. Of the exact choices, {comparison}"
    if decision.reason == "same_format":
        return (
            f"Stay with {format_label(pick.choice.format)} but {_adjustment(pick, current)}: "
            f"it then {_beside(contest, pick, current)}."
        )
    return comparison


def _beside(contest: Contest, one: Contender, other: Contender | None) -> str:
    if other is None:
        return f"{contest.says(one.value)}, and no other exact choice was measured"
    return (
        f"{contest.says(one.value)}, {contest.relation(one.value, other.value)} "
        f"{other.label} at {contest.amount(other.value)}"
    )


def _why_keep(contest: Contest, decision: Decision, current: Contender) -> str:
    leader = decision.leader
    rival = contest.best_rival
    if rival and (rival in decision.tied or decision.reason == "unclear"):
        link = "level with" if contest.method == "exact" else "with no clear difference from"
        return (
            f"it {contest.says(current.value)}, {link} its best rival, {rival.label}, "
            f"at {contest.amount(rival.value)}"
        )
    if decision.reason == "already_best":
        return f"it {_beside(contest, current, rival)}"
    return (
        f"the {contest.superlative}, {leader.label}, {contest.says(leader.value)} against "
        f"{contest.amount(current.value)}, and saving {percent(1 - leader.value / current.value)} "
        "is not worth a switch"
    )


def _adjustment(pick: Contender, current: Contender) -> str:
    steps = []
    if pick.choice.codec != current.choice.codec:
        steps.append(f"move to {pick.choice.codec}")
    if pick.choice.compression != current.choice.compression:
        compression = pick.choice.compression
        steps.append("stop compressing" if compression == "none" else f"use {compression}")
    return " and ".join(steps)
