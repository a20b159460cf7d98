"""`payloadbench submit`."""

import uuid
from dataclasses import dataclass
from difflib import get_close_matches

from pydantic import ValidationError

from payloadbench.analysis.endpoints import Endpoints
from payloadbench.analysis.focus import is_compression
from payloadbench.analysis.gate.types import DIRTY, GateRequest
from payloadbench.analysis.types import Analysis, Question
from payloadbench.errors import InputError
from payloadbench.exports.text import printable
from payloadbench.run import Run
from payloadbench.selection import is_chosen
from payloadbench_cli.client import revision, waiting
from payloadbench_cli.client.benchmarks import Benchmark, Suite
from payloadbench_cli.client.files import Files, find_files
from payloadbench_cli.client.git import Repository
from payloadbench_cli.client.outcome import Outcome
from payloadbench_cli.client.server import Server, run_id
from payloadbench_cli.terminal import console, warn


@dataclass(frozen=True)
class Labels:
    """As given on the command line. What is None gets detected."""

    project: str | None
    branch: str | None
    commit: str | None
    base: str | None
    base_branch: str | None


def submit(server: Server, suite: Suite, labels: Labels, question: Question) -> list[Outcome]:
    if labels.base and labels.base_branch:
        raise InputError("Two baselines", "Give --base or --base-branch, not both.")
    base = run_id(labels.base) if labels.base else None
    repository = Repository(suite.folder)
    branch = labels.branch or revision.current_branch(repository)
    base_branch = labels.base_branch or revision.pull_request_target() or suite.base_branch
    found = [find_files(suite.folder, b.payloads, b.schemas).complete() for b in suite.benchmarks]

    started = []
    for benchmark, files in zip(suite.benchmarks, found, strict=True):
        commit = labels.commit or revision.current_commit(repository)
        dirty = not labels.commit and repository.has_changes(files.paths)
        filed = {"project": labels.project, "branch": branch, "commit": commit}
        if commit and dirty:
            filed["commit"] = commit + DIRTY
        run = _upload(server, benchmark, files, filed)
        console.print(f"Submitted {printable(run.name)}: {run.url}")
        _warn_of_unmatched(server, benchmark.codecs)
        request = GateRequest(base=base, rules=benchmark.gate)
        # A commit on the base branch is the next baseline. Its growth was accepted at the merge.
        if base_branch and not base and (branch != base_branch or dirty):
            request.base_branch = base_branch
            request.merge_base = revision.merge_base(repository, base_branch)
        started.append((run, request))

    outcomes = []
    for run, request in started:
        run = waiting.finished(server, run)
        gated = request.base or request.base_branch or request.rules.model_fields_set
        gate = waiting.decided(server, run, request) if gated and run.status == "done" else None
        asked = _question(question, run, request.rules.formats)
        if run.options.split:
            table = server.get(f"/runs/{run.id}/endpoints", **asked.model_dump(exclude_unset=True))
            outcomes.append(Outcome(run, gate, endpoints=Endpoints.model_validate(table.json())))
            continue
        outcomes.append(Outcome(run, gate, question=asked, analysis=_analysis(server, run, asked)))
    return outcomes


def _warn_of_unmatched(server: Server, patterns: list[str]) -> None:
    """At once, so that nobody waits for a run that lacks what they wanted to see."""
    listed = server.get("/codecs").json()["items"] if patterns else []
    available = [(codec["id"], codec.get("transport")) for codec in listed if codec["available"]]
    for pattern in patterns if available else []:
        if not any(is_chosen(*codec, [pattern]) for codec in available):
            near = get_close_matches(pattern, [id_ for id_, _ in available], 1)
            hint = f" The nearest is {near[0]}." if near else ""
            warn(f"No worker has a codec that matches {printable(pattern)}.{hint}")


def _question(question: Question, run: Run, gated: list[str] | None) -> Question:
    """Whoever names codecs or formats wants an answer about those."""
    timed = {each.format for each in run.measurements if not is_compression(each.metric)}
    formats = gated or (sorted(timed) if run.options.codecs else [])
    if question.formats or not formats:
        return question
    return question.model_copy(update={"formats": ",".join(formats)})


def _analysis(server: Server, run: Run, question: Question) -> Analysis | None:
    asked = question.model_dump(exclude_unset=True)
    answer = server.get(f"/runs/{run.id}/analysis", **asked, wait=60)
    try:
        return Analysis.model_validate_json(answer.content)
    except ValidationError:
        console.print("The server is another release, so the verdict draws on the run alone.")
        return None


def _upload(
    server: Server, benchmark: Benchmark, files: Files, filed: dict[str, str | None]
) -> Run:
    fields = {
        **filed,
        "name": benchmark.name,
        "message": benchmark.message,
        "profile": benchmark.profile,
        "codecs": ",".join(benchmark.codecs),
        "sweep": ",".join(map(str, benchmark.sweep)),
        "sweep_path": benchmark.sweep_path,
        "payload_path": benchmark.payload_path,
        "maps": ",".join(benchmark.maps),
        "records": ",".join(benchmark.records),
        "read_paths": ",".join(benchmark.read_paths),
        "sent_with": benchmark.sent_with,
        "split": benchmark.split,
        **{key: ",".join(getattr(benchmark, key)) for key in ("hosts", "routes", "skip", "time")},
        **{f"{name}_level": str(level) for name, level in benchmark.levels},
    }
    # Read once, so that a retry sends the same bytes under the same key.
    parts = [
        (field, (name, path.read_bytes()))
        for field, named in (("payload", files.payloads), ("schema", files.schemas))
        for name, path in named.items()
    ]
    answer = server.post(
        "/runs",
        data={name: value for name, value in fields.items() if value},
        files=parts,
        headers={"Idempotency-Key": str(uuid.uuid4())},
    )
    return Run.model_validate_json(answer.content)
