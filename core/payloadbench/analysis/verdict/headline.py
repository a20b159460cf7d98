"""A decision in one sentence, with its numbers."""

from payloadbench.analysis.verdict.contest import Contender, Contest
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.verdict.steps import action
from payloadbench.analysis.wording import choice_label, format_label, listing, percent, schema_label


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
    if pick is current and decision.undecided:
        rival, most = decision.undecided[0]
        return (
            f"Too close to tell, so keep {current.label} for now: it {contest.says(current.value)} "
            f"and {rival.label} {contest.amount(rival.value)}, which could still save up to "
            f"{percent(most)}."
        )
    if pick is current:
        return f"Keep {current.label}: {_why_keep(contest, decision, current)}."
    comparison = f"{pick.label} {_beside(contest, pick, current)}."
    if decision.reason == "baseline_lossy":
        return f"{current.label} changes this data. Of the exact choices, {comparison}"
    cheap = [rung for rung in decision.rungs if rung.taken and not rung.kind.startswith("format")]
    if not cheap:
        return comparison
    name, last = format_label(current.choice.format), cheap[-1].best
    if last.choice.delivery == "dictionary" or last.choice.compression == "none":
        # A later step has undone it.
        cheap = [rung for rung in cheap if rung.kind != "compress"] or cheap
    befores = [current, *(rung.best for rung in cheap)]
    actions = listing(
        [action(r.kind, b.choice, r.best.choice) for r, b in zip(cheap, befores, strict=False)]
    )
    gain = (
        f"then {contest.says(last.value)}, {contest.relation(last.value, current.value)} "
        f"today's {contest.amount(current.value)}"
    )
    if pick is not last:
        return (
            f"First {actions}: {name} {gain}. {pick.label} takes that down to "
            f"{contest.amount(pick.value)}, a further {percent(pick.saving_over(last) or 0)}."
        )
    opening = f"Keep {name}{',' if len(cheap) > 1 else ' and'}"
    if pick.choice.codec:
        opening = f"Stay with {name} but"
    return f"{opening} {actions}: it {gain}.{_what_is_left(contest, decision)}"


def _what_is_left(contest: Contest, decision: Decision) -> str:
    if decision.undecided:
        rival, most = decision.undecided[0]
        return f" It is too close to tell if {rival.label} saves more, by up to {percent(most)}."
    rungs = [rung for rung in decision.rungs if rung.kind.startswith("format")]
    if not rungs:
        return ""
    rung = min(rungs, key=lambda rung: rung.best.value)
    saving = rung.best.saving_over(rung.before) or 0
    if saving <= 0 or not (rung.clear or contest.method == "exact"):
        return " After that, no other format is clearly better."
    name = rung.best.label if rung.best.choice.codec else schema_label(rung.best.choice)
    if rung.best.choice.tuned and saving >= contest.worth:
        return f" {name} saves {percent(saving)} more, but takes a new format and new types."
    return f" After that, the best other format, {name}, saves only {percent(saving)}."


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
