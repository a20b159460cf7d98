"""What a verdict does not show."""

from collections.abc import Iterator

from payloadbench.analysis.focus import Focus
from payloadbench.analysis.question import Priority
from payloadbench.analysis.travel import asked_delivery
from payloadbench.analysis.types import Choice
from payloadbench.analysis.verdict.decision import Decision
from payloadbench.analysis.verdict.margins import about_a_narrow_margin
from payloadbench.analysis.wording import compressed, count, format_label, listing, sent
from payloadbench.run import ACTIVE

_PART_OF_THE_JOB = {
    "decode": "This leaves out reading the values, which lazy libraries put off until later.",
    "encode": "This leaves out building the library's objects, which can cost more than encoding.",
}


def about_the_data(focus: Focus) -> Iterator[str]:
    run = focus.run
    if run.status in ACTIVE:
        yield "The run is still going, so this may change."
    elif run.status != "done":
        yield "The run did not finish, so this rests on part of its results."
    if any(p.generated for p in run.payloads if p.name == focus.selection.payload):
        yield "The sample was generated from the schema. Real data may rank the formats otherwise."
    if any(size.synthetic for size in focus.sizes.values()):
        yield "This sweep point has more items than the sample, so some are synthetic."


def about_the_pick(focus: Focus, choice: Choice) -> Iterator[str]:
    skipped = (s for s in focus.run.skipped if s.format == choice.format and s.codec is None)
    if names := [*dict.fromkeys(skip.payload for skip in skipped if skip.payload)]:
        yield f"{format_label(choice.format)} could not encode all of {listing(names)}."
    if choice.codec and (checked := choice.codec.removesuffix("-unchecked")) != choice.codec:
        yield f"{choice.codec} is unsafe on input that you do not trust. For that, go by {checked}."
    if choice.tuned:
        seen = count(focus.sizes[choice.format].messages, "message")
        yield f"The fitting types hold for the {seen} seen. Other values may need wider ones."


def about_the_way(focus: Focus) -> Iterator[str]:
    route, question = focus.route, focus.question
    yield from (*focus.evidence.notes, *route.notes)
    if focus.evidence.pending and focus.evidence.deliveries:
        yield "Types that fit the data are still being tried, so this may change."
    today = f"{format_label(focus.selection.baseline_format)} {compressed(route.today.compression)}"
    if asked_delivery(question) is None:
        yield f"This assumes that messages are sent one by one, as over HTTP, today as {today}."
    elif route.planned.delivery == "kafka":
        extras = [f"a key of {question.key_bytes:,} B"] * bool(question.key_bytes)
        extras += ["the schema registry's prefix"] * question.registry
        way = sent("kafka", route.planned.batch)
        yield f"Sizes are {way}, with {listing(['their framing', *extras])}."
    if route.planned.delivery != "single" and question.priority == "end_to_end":
        yield "Decompressing was timed on the worker. Any wait for a batch to fill is left out."


def about_a_mobile_target(focus: Focus) -> str:
    if any(environment.kind == "device" for environment in focus.run.environments):
        return "Only the sizes carry over from a server to a phone. Choose a device for the rest."
    return "Only the sizes carry over to a phone, until a device has reported its time and memory."


def about_a_missing_metric(focus: Focus, priority: Priority) -> str:
    what = "memory figures" if priority == "memory" else "timings"
    if focus.environment is None and focus.run.options.profile == "size":
        return f"This run measured only sizes, so it has no {what}. This verdict is on bytes."
    when = " yet" if focus.run.status in ACTIVE else ""
    return f"There are no {what} for this choice{when}, so this verdict is on bytes."


def about_the_measuring(
    focus: Focus, priority: Priority, metric: str, decision: Decision
) -> Iterator[str]:
    if decision.reason == "too_few_samples":
        if focus.method(metric) == "estimate":
            yield "The quick profile gives no timing verdict. Rerun with standard for one."
        else:
            yield "There are too few samples to tell a difference from noise."
    if close := [*dict.fromkeys(each.choice.codec or "" for each, _ in decision.undecided)]:
        yield f"More rounds could change this, as {listing(close)} may be worth a switch."
    elif priority != "memory":
        yield from about_a_narrow_margin(focus, metric, decision)
    if priority == "end_to_end":
        yield (
            "This is a model: round trip + transfer + decompress + decode and read. It leaves out "
            "the sender's work, connection set-up and TCP slow start."
        )
    if any(p.format == "xml" for p in focus.run.payloads if p.name == focus.selection.payload):
        yield (
            "XML was timed on your values with an element for each, and no attributes or "
            "namespaces. Your own layout may be faster or slower."
        )
    if metric in _PART_OF_THE_JOB:
        yield _PART_OF_THE_JOB[metric]
    involved = {focus.selection.baseline_codec, (decision.pick or decision.leader).choice.codec}
    if flagged := [m.codec for m in focus.figures[metric] if m.flags and m.codec in involved]:
        yield f"See the warning on the figure for {listing(flagged)}."
    if focus.environment and focus.environment.kind == "device":
        yield "The device reported these figures itself."
