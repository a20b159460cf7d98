"""A run as a document: the verdict, then the charts, then the tables and the method."""

from collections.abc import Iterator
from datetime import UTC

from payloadbench.analysis import wording
from payloadbench.analysis.answer import analyse
from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.focus import Focus, focus_on, in_every_environment
from payloadbench.analysis.networks import in_a_sentence
from payloadbench.analysis.types import Analysis, Delivery, Question
from payloadbench.exports import run_advice, run_charts, run_tables, run_tuning
from payloadbench.exports.document import Document, Section
from payloadbench.run import Run

MOST_DELIVERIES = 10


def run_report(
    source: Run | Evidence,
    question: Question,
    *,
    brief: bool = False,
    analysis: Analysis | None = None,
) -> Document:
    """A brief one, for a terminal, keeps to the verdict and the main tables."""
    focus, analysis = focus_on(source, question), analysis or analyse(source, question)
    run, sections = focus.run, [*run_advice.ladder(analysis.verdict)]
    if not brief or question.messages_per_day:
        sections += run_advice.worth(analysis.worth)
    sections += [*_sizes(focus), *_environments(focus, analysis), *_partial_reads(focus, analysis)]
    if not brief:
        sections += run_advice.deliveries(focus)
        if advice := focus.evidence.advice:
            sections += run_tuning.tuning(advice, focus.evidence.sending, focus.selection.payload)
        sections += [*_end_to_end(focus, analysis), *_trends(focus, analysis)]
    if notes := list(_notes(focus)):
        sections.append(Section("Notes", points=notes))
    if not brief:
        sections.append(Section("Method", points=list(_method(run))))
    verdict = analysis.verdict
    return Document(
        title=run.name,
        facts=list(_facts(focus)),
        headline=f"{run.error.title}: {run.error.detail}" if run.error else verdict.headline,
        details=verdict.details,
        caveats=[
            *([f"Times and memory are from {verdict.basis}."] if verdict.basis else []),
            *verdict.caveats,
        ],
        sections=sections,
    )


def _facts(focus: Focus) -> Iterator[str]:
    selection = focus.selection
    if selection.payload is not None:
        yield f"Verdict for {wording.point_label(selection.payload, selection.items)}"
    yield from labels(focus.run)


def labels(run: Run) -> Iterator[str]:
    yield f"{run.options.profile} profile"
    yield from filter(None, [run.branch, (run.commit or "")[:12]])
    yield f"{run.created_at.astimezone(UTC):%Y-%m-%d}"


def _sizes(focus: Focus) -> Iterator[Section]:
    if focus.run.sizes:
        many = any(size.messages > 1 for size in focus.run.sizes)
        yield Section(
            "Size",
            text="The table has totals over all messages, each compressed alone." if many else "",
            charts=run_charts.size_charts(focus),
            table=run_tables.size_table(focus.run, focus.selection.baseline_format),
        )


def _environments(focus: Focus, analysis: Analysis) -> Iterator[Section]:
    for each in in_every_environment(focus):
        table = run_tables.metric_table(each, analysis.ratios)
        if each.environment and each.selection.payload is not None and table.rows:
            point = wording.point_label(each.selection.payload, each.selection.items)
            reported = " The device reported them itself." * (each.environment.kind == "device")
            yield Section(
                f"Time and memory: {each.environment.label}",
                text=f"Figures are for one message of {point}.{reported}",
                charts=run_charts.metric_charts(each),
                table=table,
            )


def _partial_reads(focus: Focus, analysis: Analysis) -> Iterator[Section]:
    if (reads := analysis.partial_reads) and focus.environment:
        paths = focus.run.options.read_paths
        yield Section(
            f"Reading only some fields: {focus.environment.label}",
            text=reads.summary,
            points=[f"Chosen fields: {', '.join(paths)}"] if paths else [],
            charts=run_charts.partial_read_chart(reads),
        )


def _end_to_end(focus: Focus, analysis: Analysis) -> Iterator[Section]:
    model = analysis.end_to_end
    if model.deliveries and focus.environment:
        shown = _worth_showing(focus, model.deliveries)
        network = model.network
        yield Section(
            f"End to end on {in_a_sentence(network)}",
            text=f"A model of {wording.bandwidth(network.bandwidth_mbps)} with a "
            f"{wording.duration(network.round_trip_ms * 1e6)} round trip, decoding on "
            f"{focus.environment.label}. Percentages are against JSON + gzip.",
            points=[model.summary] if model.summary else [],
            charts=[run_charts.delivery_chart(focus, shown)],
            table=run_tables.delivery_table(shown),
        )
    if model.traffic:
        yield Section(
            "Bytes a month",
            text=f"At {wording.in_full(analysis.worth.messages_per_day)} messages a day for 30 "
            f"days, sent {wording.sent(focus.selection.delivery, focus.selection.batch)}.",
            table=run_tables.traffic_table(model.traffic),
        )


def _worth_showing(focus: Focus, deliveries: list[Delivery]) -> list[Delivery]:
    """The quickest codecs, each with its best compression, and the baseline with all of them."""
    best: dict[str, Delivery] = {}
    for delivery in deliveries:
        if len(best) < MOST_DELIVERIES:
            best.setdefault(delivery.codec, delivery)
    baseline = focus.selection.baseline_codec
    return [d for d in deliveries if d.codec == baseline or best.get(d.codec) is d]


def _trends(focus: Focus, analysis: Analysis) -> Iterator[Section]:
    if scatter := run_charts.trade_off_chart(focus, analysis.trade_offs):
        best = [point.codec for point in analysis.trade_offs if point.best]
        yield Section(
            "Best trade-offs",
            points=[f"Nothing exact is both smaller and faster than {wording.listing(best, 8)}."]
            if best
            else [],
            charts=scatter,
        )
    charts = run_charts.sweep_charts(focus, analysis.curves)
    if charts or analysis.crossovers:
        leads = [each.sentence for each in analysis.crossovers if each.kind == "lead"]
        others = [each.sentence for each in analysis.crossovers if each.kind != "lead"]
        yield Section("As the payload grows", points=[*leads, *others], charts=charts)


def _notes(focus: Focus) -> Iterator[str]:
    run, selection = focus.run, focus.selection
    yield from run.notes
    if run.edits:
        yield f"Tuned or edited for this run: {wording.listing(run.edits)}. {run_tuning.NOT_TIMED}"
    by_note: dict[str, dict[str, None]] = {}
    for size in run.sizes:
        for note in size.notes:
            by_note.setdefault(note, {})[wording.format_label(size.format)] = None
    for skipped in run.skipped:
        what = skipped.codec or wording.format_label(skipped.format or "Everything")
        by_note.setdefault(f"Skipped. {skipped.reason}", {})[what] = None
    for measurement in run.measurements:
        if (measurement.payload, measurement.items) == (selection.payload, selection.items):
            for flag in measurement.flags:
                note = f"{flag.kind.capitalize()}. {flag.cause}" if flag.cause else flag.text
                by_note.setdefault(note, {})[measurement.codec] = None
    for note, subjects in by_note.items():
        yield f"{wording.listing(list(subjects), 6)}: {note}"


def _method(run: Run) -> Iterator[str]:
    levels = ", ".join(f"{name} {level}" for name, level in run.options.levels)
    yield (
        "Every format was decoded again and compared with the payload. One that changed a value "
        f"is lossy, and is never picked. Levels: {levels}."
    )
    if any(environment.kind == "worker" for environment in run.environments):
        yield (
            "Times come from rounds of fresh processes, with the codecs interleaved. Faster and "
            "slower need p < 0.01 in a paired test and a difference of 5%, and equivalent is "
            "surely within 10%. Intervals are 95%. Do not rank across environments."
        )
    for environment in run.environments:
        facts = [f"{name}: {value}" for name, value in environment.details.items()]
        libraries = dict.fromkeys(environment.libraries.values())
        yield f"{'; '.join([environment.label, *facts, *libraries])}."
