"""What is left of the savings once messages are batched or compressed."""

from collections.abc import Sequence
from dataclasses import replace

from payloadbench.compression import Levels
from payloadbench.delivery.measure import bytes_per_message
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import Deliveries, DeliveryOptions
from payloadbench.formats.base import Format, Schema
from payloadbench.formats.registry import LANGUAGES, coder_for
from payloadbench.model.binding import Binder
from payloadbench.model.types import Value
from payloadbench.prepare.case import Case
from payloadbench.prepare.events import Encoded, Job, Upload
from payloadbench.prepare.pipeline import prepare, read_job
from payloadbench.tuning.advising import advise, as_uploaded
from payloadbench.tuning.patches import tuned_files
from payloadbench.tuning.subject import Subject
from payloadbench.tuning.types import Advice, AdviceList, Sending, StoredAdvice

# Each change is encoded and sent on its own: this many messages, which fill the largest batch,
_MOST_MESSAGES = 1_000
# and for each language, the largest savings until this many values have been encoded.
_MOST_VALUES = 1_000_000


def with_advice(job: Job, advice: StoredAdvice) -> Job:
    """The job of the fully tuned run."""
    new = {file.path: Upload(file.path, file.text.encode()) for file in tuned_files(advice)}
    return replace(job, edits=list(({edit.name: edit for edit in job.edits} | new).values()))


def tuned_deliveries(job: Job, options: DeliveryOptions, advice: StoredAdvice | None) -> Deliveries:
    """Those that the fully tuned run would have, in the formats that there is advice for."""
    advice, survey = advice or advise(job), Survey(job.options.levels, options)
    for event in prepare(with_advice(job, advice), only={total.format for total in advice.totals}):
        if isinstance(event, Encoded):
            survey.add(event.size, event.bundle.messages)
    return Deliveries(items=survey.measure()[0].items, options=options)


def delivered_advice(job: Job, sending: Sending, advice: StoredAdvice | None) -> AdviceList:
    """The advice with `saves_delivered`."""
    advice = advice or advise(job)
    found = AdviceList(**advice.model_dump(exclude={"plans"}))
    if sending.is_plain or not found.items:
        return found
    for row in found.items:
        row.saves_delivered = None
    schemas = read_job(job).schemas
    cases = {case.payload.name: case for case in as_uploaded(schemas.cases)}
    for id_, plan in advice.plans.items():
        subject = Subject(LANGUAGES[id_], schemas)
        sender, budget = _Sender(subject, job.options.levels, sending), float(_MOST_VALUES)
        formats = {format_.id: format_ for format_ in subject.formats}
        rows: dict[tuple[str, str, str], list[Advice]] = {}
        for row in (row for row in found.items if row.format in formats):
            rows.setdefault((row.payload, row.path, row.kind), []).append(row)
        for (payload, path, kind), alike in rows.items():
            if budget <= 0:
                break
            case = cases[payload]
            budget -= case.survey.values * min(1, _MOST_MESSAGES / len(case.plain))
            piece = next(p for p in plan.pieces if (p.paths[0], p.kind) == (path, kind))
            part = replace(case, documents=case.documents[:_MOST_MESSAGES])
            sender.fill(alike, formats, case, subject.tuned(piece.edits, [part]))
    return found


class _Sender:
    def __init__(self, subject: Subject, levels: Levels, sending: Sending) -> None:
        self.subject, self.levels, self.sending = subject, levels, sending
        self.untuned: dict[tuple[Case, str], float | None] = {}

    def fill(
        self, rows: list[Advice], formats: dict[str, Format], case: Case, schema: Schema
    ) -> None:
        binder = Binder(schema.model, coder_for(self.subject.language, schema))
        values, bound = list(map(binder.bind, case.plain[:_MOST_MESSAGES])), self.subject.bound
        for row in rows:
            format_ = formats[row.format]
            if (case, row.format) not in self.untuned:
                old = bound.values[case][:_MOST_MESSAGES]
                self.untuned[case, row.format] = self.send(format_, bound.schema, old)
            before, after = self.untuned[case, row.format], self.send(format_, schema, values)
            if before is not None and after is not None:
                row.saves_delivered = round((before - after) * len(case.plain))

    def send(self, format_: Format, schema: Schema, values: Sequence[Value]) -> float | None:
        messages = format_.coder(schema).encode(values)
        return bytes_per_message(
            messages, self.sending.way, self.levels, self.sending, format_.id, len(messages)
        )
