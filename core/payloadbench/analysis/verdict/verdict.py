"""The verdict for one question."""

from collections.abc import Iterator

from payloadbench.analysis.focus import Focus
from payloadbench.analysis.question import Priority
from payloadbench.analysis.types import Choice, EndToEnd, Verdict
from payloadbench.analysis.verdict import caveats, details
from payloadbench.analysis.verdict.contest import (
    Contest,
    end_to_end_contest,
    metric_contest,
    size_contest,
)
from payloadbench.analysis.verdict.decision import decide
from payloadbench.analysis.verdict.headline import headline
from payloadbench.analysis.verdict.reversals import reversals
from payloadbench.analysis.verdict.steps import steps
from payloadbench.run import ACTIVE


def verdict(focus: Focus, model: EndToEnd) -> Verdict:
    priority = focus.question.priority
    contest = _contest(focus, priority, model)
    warnings = []
    if not _timings_apply(focus):
        warnings.append(caveats.about_a_mobile_target(focus))
        priority, contest = "bytes", size_contest(focus)
    elif priority != "bytes" and not contest.contenders:
        warnings.append(caveats.about_a_missing_metric(focus, priority))
        priority, contest = "bytes", size_contest(focus)
    if not contest.contenders:
        waiting = focus.run.status in ACTIVE
        sentence = "No sizes yet." if waiting else "This run has no sizes to compare."
        return Verdict(outcome="none", priority=priority, headline=sentence)

    decision = decide(contest)
    if priority != "bytes":
        warnings += caveats.about_the_measuring(focus, priority, _metric(focus, priority), decision)
    pick, choice = decision.pick, (decision.pick or decision.leader).choice
    turns = []
    if priority == "bytes" and pick:
        turns = list(reversals(focus, pick.choice))
    on_the_way = caveats.about_the_way(focus) if contest.on_the_wire else []
    costs = list(_other_costs(focus, priority, choice))
    measured = priority != "bytes" or costs
    today = contest.baseline
    stays = (choice.format, choice.codec) == (today.format, today.codec)
    return Verdict(
        outcome="estimate" if pick is None else "keep" if stays else "switch",
        priority=priority,
        headline=headline(contest, decision),
        steps=steps(focus, contest, decision, timed=_timings_apply(focus)),
        details=[
            *details.rivals(contest, decision),
            *details.left_out(focus, contest),
            *(details.sizes(focus, choice.format) if priority != "bytes" else []),
            *costs,
        ],
        reversals=turns,
        caveats=[
            *warnings,
            *caveats.about_the_data(focus),
            *caveats.about_the_pick(focus, choice),
            *on_the_way,
            *(turn.sentence for turn in turns),
        ],
        basis=focus.environment.label if focus.environment and measured else None,
        pick=pick.choice if pick else None,
        tied=[contender.choice for contender in decision.tied],
        undecided=[contender.choice for contender, _ in decision.undecided],
    )


def _timings_apply(focus: Focus) -> bool:
    on_device = focus.environment is not None and focus.environment.kind == "device"
    return on_device or focus.question.target != "mobile"


def _metric(focus: Focus, priority: Priority) -> str:
    chosen = {"time": focus.selection.time_metric, "memory": focus.selection.memory_metric}
    return chosen.get(priority, focus.read_metric)


def _contest(focus: Focus, priority: Priority, model: EndToEnd) -> Contest:
    if priority == "bytes":
        return size_contest(focus)
    if priority == "end_to_end":
        return end_to_end_contest(focus, model)
    return metric_contest(focus, _metric(focus, priority))


def _other_costs(focus: Focus, priority: Priority, choice: Choice) -> Iterator[str]:
    """How the pick does on what was not the priority."""
    if not _timings_apply(focus):
        return
    said = _metric(focus, priority) if priority in ("time", "memory") else None
    # What holds little may still allocate much, as FlatBuffers does while it is read.
    memory = ["memory_retained", "memory_allocated"] if priority == "memory" else []
    times = dict.fromkeys([focus.read_metric, "decode_read", "build_encode"])
    for metric in (*times, *(memory or [focus.selection.memory_metric])):
        if metric != said:
            yield from details.cost(focus, metric, choice.format, choice.codec)
