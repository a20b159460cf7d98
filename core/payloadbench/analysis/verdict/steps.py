"""The ladder: what to do, cheapest first, each step with its gain over the one before."""

from collections.abc import Iterator
from dataclasses import replace

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.types import Choice, Step, StepKind
from payloadbench.analysis.verdict.contest import Contest, metric_contest
from payloadbench.analysis.verdict.decision import KINDS, Decision, Rung, decide
from payloadbench.analysis.wording import format_label, percent

_TAKES: dict[StepKind, str] = {
    "compress": "A setting.",
    "batch": "A setting, but messages wait until their batch is full.",
    "dictionary": "Every writer and reader needs the same dictionary.",
    "library": "The bytes stay the same, so each program can move by itself.",
    "types": "A new version of the schema.",
    "format": "Every writer and reader changes.",
    "format_and_types": "Every writer and reader changes, and converts these fields.",
}


def steps(focus: Focus, contest: Contest, decision: Decision, *, timed: bool) -> list[Step]:
    """Empty without a verdict. `timed` is false where this environment's times do not apply."""
    current = contest.current
    if current is None or decision.pick is None:
        return []
    found = [
        Step(
            kind="today",
            label=f"Today: {wording.choice_label(current.choice)}",
            choice=current.choice,
            value=current.value,
            unit=contest.unit,
            advised=True,
        ),
        *(_step(focus, contest, rung) for rung in decision.rungs if _is_news(rung)),
    ]
    if contest.method == "exact" and timed:
        found = _with_a_library(focus, found)
    return list(_with_costs(focus, contest, found, timed=timed))


def action(kind: StepKind, before: Choice, after: Choice) -> str:
    """As in "turn on zstd"."""
    compression = after.compression
    if kind == "compress":
        if compression == "none":
            return "stop compressing"
        if before.compression == "none":
            return f"turn on {compression}"
        return f"use {compression} in place of {before.compression}"
    if kind == "format_and_types" and after.format == before.format:
        kind = "types"
    if kind in ("format", "format_and_types"):
        return f"move to {wording.choice_label(after)}"
    if kind == "dictionary":
        return f"use a {compression} dictionary"
    words = {
        "batch": f"send batches of {after.batch}",
        "library": f"move to {after.codec}",
        "types": "change some fields' types",
    }[kind]
    same = compression == before.compression
    return words if same else f"{words}, {wording.compressed(compression)}"


def _is_news(rung: Rung) -> bool:
    """A step that gains nothing is listed only where readers would ask about it."""
    asked = rung.kind == "format" or (
        rung.kind == "compress" and rung.before.choice.compression == "none"
    )
    # Once the types are changed, another format is judged with its own changed too.
    if rung.kind.startswith("format") and rung.before.choice.tuned:
        asked = rung.best.choice.tuned
    return rung.taken or asked or rung.best.value < rung.before.value


def _step(focus: Focus, contest: Contest, rung: Rung) -> Step:
    choice, current = rung.best.choice, contest.current
    assert current
    before = rung.before.choice
    label = action(rung.kind, before, choice).replace("some fields'", "these fields'")
    if rung.kind == "format_and_types" and before.format != current.choice.format:
        label += " instead" * (before.format != choice.format)
    saving = rung.best.saving_over(rung.before)
    alone = None
    if rung.kind in ("types", "format", "format_and_types") and rung.before is not current:
        as_today = choice.sent(current.choice.way)
        found = next((each for each in contest.contenders if each.choice == as_today), None)
        alone = found.saving_over(current) if found else None
    return Step(
        kind=rung.kind,
        label=label[0].upper() + label[1:],
        choice=choice,
        value=rung.best.value,
        unit=contest.unit,
        saving=saving,
        saving_alone=alone,
        advised=rung.taken,
        note=" ".join(_note(focus, rung, saving, alone)),
    )


def _note(focus: Focus, rung: Rung, saving: float | None, alone: float | None) -> Iterator[str]:
    choice = rung.best.choice
    advice = focus.evidence.advice_for(focus.selection.payload, choice.format)
    if choice.tuned and (paths := [*dict.fromkeys(each.path for each in advice)]):
        named = focus.run.visibility != "figures"
        yield f"For {wording.listing(paths) if named else wording.count(len(paths), 'field')}."
    if rung.taken:
        yield _TAKES[rung.kind]
        if rung.kind == "types" and any(each.old_readers != "fine" for each in advice):
            yield "It breaks today's readers."
    elif not saving or saving < 0:
        yield "It saves nothing."
    else:
        yield "Too little for the trouble." if rung.clear else "No clear difference."
    if alone and saving is not None and alone > max(saving, 0) + 0.01:
        left = f"{percent(saving)} is" if saving > 0 else "none of that is"
        yield f"Alone it would save {percent(alone)}; {left} left after the steps above."
    size = focus.sizes.get(choice.format)
    row = focus.evidence.row(size, choice.way) if size and rung.kind == "dictionary" else None
    if row and row.dictionary_bytes and row.pays_after:
        yield (
            f"Its {wording.byte_count(row.dictionary_bytes)} pay off after "
            f"{wording.count(row.pays_after, 'message')}."
        )


def _with_a_library(focus: Focus, ladder: list[Step]) -> list[Step]:
    """It saves no bytes. But without it, a new format would get the credit for its CPU."""
    contest = metric_contest(focus, focus.read_metric)
    format_id = focus.selection.baseline_format
    own = [each for each in contest.contenders if each.choice.format == format_id]
    if contest.current is None or contest.current.lossy:
        return ladder
    pick = decide(replace(contest, contenders=own)).pick
    if pick is None or pick is contest.current:
        return ladder
    cheaper = [
        s for s in ladder if s.kind == "today" or KINDS.index(s.kind) < KINDS.index("library")
    ]
    before = next(step for step in reversed(cheaper) if step.advised)
    speed = wording.faster_or_slower(pick.value, contest.current.value)
    read = "decoded and" if focus.read_metric == "decode_read" else "with the chosen fields"
    step = Step(
        kind="library",
        label=f"Move to {pick.choice.codec}",
        choice=before.choice.model_copy(update={"codec": pick.choice.codec}),
        value=before.value,
        unit=before.unit,
        saving=0,
        advised=True,
        note=f"The same {format_label(format_id)}, {read} read {speed} with "
        f"{contest.current.choice.codec}.",
    )
    return [*cheaper, step, *ladder[len(cheaper) :]]


def _with_costs(
    focus: Focus, contest: Contest, ladder: list[Step], *, timed: bool
) -> Iterator[Step]:
    codec = focus.selection.baseline_codec
    for step in ladder:
        choice = step.choice if contest.on_the_wire else step.choice.sent(focus.route.today)
        ours = choice.codec or codec
        if choice.format != focus.selection.baseline_format:
            ours = choice.codec or focus.quickest_codec(choice.format)
        elif step.advised:
            codec = ours
        size = focus.sizes.get(choice.format)
        # Tuned schemas are timed only in a run of their own, so the untuned times stand in.
        parts = [focus.figure(m, ours, choice.format) for m in ("build_encode", focus.read_metric)]
        packing = [focus.compression_ns(job, choice.format, choice.way) for job in focus.JOBS]
        yield step.model_copy(
            update={
                "bytes": size
                and focus.evidence.message_bytes(size, choice.way, tuned=choice.tuned),
                "codec": ours if timed else None,
                "codec_ns": sum(m.value for m in parts if m) if timed and all(parts) else None,
                "compression_ns": None if None in packing else sum(filter(None, packing)),
            }
        )
