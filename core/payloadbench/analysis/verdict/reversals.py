"""Where the advice about the format would turn round, if the messages travelled another way."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.question import TravelId
from payloadbench.analysis.travel import TRAVELS, asked_delivery
from payloadbench.analysis.types import Choice, Reversal
from payloadbench.analysis.verdict.contest import size_contest
from payloadbench.analysis.verdict.decision import decide
from payloadbench.analysis.wording import byte_count, format_label


def reversals(focus: Focus, pick: Choice) -> Iterator[Reversal]:
    today = focus.selection.baseline_format
    switching = pick.format != today
    for travel, opening, other in _other_ways(focus):
        contest = size_contest(other)
        decision = decide(contest) if contest.contenders else None
        if not decision or not decision.pick or (decision.pick.choice.format != today) == switching:
            continue
        formats = [rung for rung in decision.rungs if rung.kind.startswith("format")]
        rung = next((rung for rung in formats if rung.taken), formats[0] if formats else None)
        if rung is None:
            continue
        ours, theirs = rung.before, rung.best
        way = ours.choice.way
        how = f"{wording.sent(way.delivery, way.batch)}, {wording.compressed(way.compression)}"
        advice = f"keep {format_label(today)}" if switching else "a new format would pay"
        yield Reversal(
            travel=travel,
            sentence=f"{opening}, {advice}: sent {how}, {format_label(today)} takes "
            f"{byte_count(ours.value)} and {wording.schema_label(theirs.choice)} "
            f"{byte_count(theirs.value)}.",
        )


def _other_ways(focus: Focus) -> Iterator[tuple[TravelId | None, str, Focus]]:
    question, delivery = focus.question, focus.route.planned.delivery
    today = {"baseline_compression": focus.route.today.compression}
    if question.compression == "none":
        yield None, "If you can compress", focus.asking(compression=None, **today)
    travels: dict[TravelId, str] = {}
    if asked_delivery(question) is None:
        travels = {"kafka": "Through Kafka", "websocket": "Over a WebSocket"}
    if delivery == "single":
        travels["cache"] = "If both ends can share a dictionary"
    for travel, opening in travels.items():
        other = focus.asking(travel=travel, delivery=None, batch=None, compression=None, **today)
        if other.route.planned.delivery == TRAVELS[travel].delivery:
            yield travel, opening, other
