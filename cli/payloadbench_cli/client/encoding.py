"""Encoding a benchmark's files in this process, into what a server would have stored."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.gate.types import Rules
from payloadbench.delivery.survey import Survey
from payloadbench.errors import InputError
from payloadbench.evolution.runs import Written, is_sample, taken
from payloadbench.prepare.events import Encoded, Job, Read, SchemaReady, Upload
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import RunOptions, Skipped
from payloadbench.run import Breakdown, Run, RunError, SchemaInfo
from payloadbench.splitting.parts import split
from payloadbench.splitting.types import Remainder
from payloadbench_cli.client.benchmarks import Benchmark
from payloadbench_cli.client.files import Files


@dataclass(frozen=True)
class LocalSide(Side):
    # By part, which is "" unless it is split, and by the format of each uploaded schema.
    written: dict[str, dict[str, Written]] = field(default_factory=dict)


def uploads(named: dict[str, Path]) -> list[Upload]:
    return [Upload(name, path.read_bytes()) for name, path in named.items()]


def job_for(benchmark: Benchmark, files: Files) -> Job:
    asked = benchmark.model_dump(include=set(RunOptions.model_fields))
    options = RunOptions.model_validate({**asked, "profile": "size"})
    return Job(uploads(files.payloads), uploads(files.schemas), options)


def encode(
    benchmark: Benchmark,
    files: Files,
    branch: str | None,
    commit: str | None,
    rules: Rules | None = None,
) -> LocalSide:
    """Bad input gives a failed run, so that the other benchmarks are still checked."""
    job = job_for(benchmark, files)
    run = Run(
        id="",
        url="",
        name=benchmark.name,
        status="done",
        branch=branch,
        commit=commit,
        created_at=datetime.now(UTC),
        options=job.options,
    )
    rules = rules or benchmark.gate
    side, sent = LocalSide(run), rules.delivery_options
    survey = Survey(job.options.levels, sent, [rules.way]) if sent else None
    try:
        (_collect_parts if job.options.split else _collect)(job, side, survey)
    except InputError as error:
        run.status, run.error = "failed", RunError(title=error.title, detail=error.detail)
    return replace(side, deliveries=survey.measure()[0]) if survey else side


def _collect_parts(job: Job, side: LocalSide, survey: Survey | None) -> None:
    for found in split(job):
        if isinstance(found, Remainder):
            side.run.notes = found.notes
            continue
        schemas = job.schemas if found.described else []
        try:
            own = Job([Upload(found.name, found.content)], schemas, found.options)
            _collect(own, side, survey, found.name)
        except InputError as error:
            side.run.skipped.append(Skipped(payload=found.name, format=None, reason=error.detail))


def _collect(job: Job, side: LocalSide, survey: Survey | None, part: str = "") -> None:
    run, written = side.run, side.written.setdefault(part, {})
    samples: dict[str, list[list[bytes]]] = {}
    for event in prepare(job):
        if isinstance(event, Read):
            run.payloads += event.payloads
            run.unfilled += [f"{part}: {path}" if part else path for path in event.unfilled]
            run.notes = event.notes
        elif isinstance(event, SchemaReady):
            run.schemas.append(
                SchemaInfo(format=event.format, origin=event.schema.origin, root=None)
            )
            if event.schema.origin == "uploaded":
                written[event.format] = Written(event.schema, [])
        elif isinstance(event, Encoded):
            size = event.size
            run.sizes.append(size)
            if survey:
                survey.add(size, event.bundle.messages)
            if size.format in written and is_sample(size, run.payloads):
                samples.setdefault(size.format, []).append(event.bundle.messages)
            side.breakdowns.append(
                Breakdown(
                    payload=size.payload,
                    items=size.items,
                    format=size.format,
                    fields=event.breakdown,
                )
            )
        else:
            run.skipped.append(event)
    for format_id, payloads in samples.items():
        for messages in payloads:
            count = taken(map(len, messages), len(payloads))
            written[format_id].messages.extend(messages[:count])
