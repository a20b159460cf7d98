"""Encoding a benchmark's files in this process, into what a server would have stored."""

from datetime import UTC, datetime

from payloadbench.analysis.comparison.side import Side
from payloadbench.errors import InputError
from payloadbench.prepare.events import Encoded, Job, Read, SchemaReady, Upload
from payloadbench.prepare.pipeline import prepare
from payloadbench.results import RunOptions
from payloadbench.run import Breakdown, Run, RunError, SchemaInfo
from payloadbench_cli.client.benchmarks import Benchmark
from payloadbench_cli.client.files import Files


def encode(benchmark: Benchmark, files: Files, branch: str | None, commit: str | None) -> Side:
    """Bad input gives a failed run, so that the other benchmarks are still checked."""
    asked = benchmark.model_dump(include=set(RunOptions.model_fields))
    options = RunOptions.model_validate({**asked, "profile": "size"})
    run = Run(
        id="",
        url="",
        name=benchmark.name,
        status="done",
        branch=branch,
        commit=commit,
        created_at=datetime.now(UTC),
        options=options,
    )
    payloads, schemas = (
        [Upload(name, path.read_bytes()) for name, path in named.items()]
        for named in (files.payloads, files.schemas)
    )
    side = Side(run)
    try:
        _collect(Job(payloads, schemas, options), side)
    except InputError as error:
        run.status, run.error = "failed", RunError(title=error.title, detail=error.detail)
    return side


def _collect(job: Job, side: Side) -> None:
    run = side.run
    for event in prepare(job):
        if isinstance(event, Read):
            run.payloads, run.notes, run.unfilled = event.payloads, event.notes, event.unfilled
        elif isinstance(event, SchemaReady):
            run.schemas.append(
                SchemaInfo(format=event.format, origin=event.schema.origin, root=None)
            )
        elif isinstance(event, Encoded):
            size = event.size
            run.sizes.append(size)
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
