"""`payloadbench check`: the size gate between a git revision and the working tree."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from payloadbench.analysis.gate.decide import Baseline, gate
from payloadbench.errors import InputError, PayloadbenchError
from payloadbench_cli.client import revision
from payloadbench_cli.client.benchmarks import Benchmark, Suite, read_config
from payloadbench_cli.client.encoding import encode
from payloadbench_cli.client.files import find_files
from payloadbench_cli.client.git import Repository
from payloadbench_cli.client.outcome import Outcome
from payloadbench_cli.setup import toolchain
from payloadbench_cli.terminal import warn


@dataclass(frozen=True)
class _Past:
    """The base revision, whose files are written to `copy` as they are needed."""

    top: Path
    copy: Path
    commit: str
    description: str

    def place_of(self, path: Path) -> Path:
        return self.copy / path.relative_to(self.top)

    def extract(self, paths: list[Path]) -> None:
        # Resolved paths come along, so that symbolic links lead somewhere.
        inside = [p for path in paths for p in (path, path.resolve()) if p.is_relative_to(self.top)]
        prefixes = {path.relative_to(self.top).as_posix() for path in inside}
        Repository(self.top).extract(self.commit, prefixes, self.copy)


def check(suite: Suite, base: str | None) -> list[Outcome]:
    if base is None:
        base = revision.pull_request_target() or suite.base_branch
    if not base:
        raise InputError(
            "Nothing to compare with",
            "Name a git revision with --base, or set base_branch in payloadbench.toml.",
        )
    repository = Repository(suite.folder)
    top = repository.top()
    if top is None:
        raise InputError("Not a git repository", f"`check` needs git's history of {suite.folder}.")
    commit, description = _resolve(repository, base)
    _provide_flatc()
    if any(benchmark.gate.needs_measuring for benchmark in suite.benchmarks):
        warn("`check` gates only sizes. The rules on time and memory need `submit`.")
    sizes_only = {"max_time_growth": None, "max_memory_growth": None}
    branch = revision.current_branch(repository)
    outcomes = []
    with tempfile.TemporaryDirectory() as copy:
        past = _Past(top, Path(copy).resolve(), commit, description)
        then = _benchmarks_then(suite, past)
        for benchmark in suite.benchmarks:
            files = find_files(suite.folder, benchmark.payloads, benchmark.schemas).complete()
            past.extract(files.paths)
            baseline = _baseline(suite.folder, then.get(benchmark.name, benchmark), past)
            head = encode(benchmark, files, branch, None)
            rules = benchmark.gate.model_copy(update=sizes_only)
            outcomes.append(Outcome(head.run, gate(head, baseline, rules)))
    return outcomes


def _resolve(repository: Repository, base: str) -> tuple[str, str]:
    # CI often has the branch only as a remote one.
    name = base if repository.commit(base) else f"origin/{base}"
    commit = repository.commit(name)
    if commit is None:
        raise InputError(
            "Unknown revision",
            f"git does not know {base!r}. A shallow clone in CI must fetch it first.",
        )
    # What the branch gained since this work left it is not this work's doing.
    fork = repository.merge_base(name) if repository.is_branch(name) else None
    if fork and fork != commit:
        return fork, f"{fork[:8]}, the merge base with {name}"
    return commit, f"{name} at {commit[:8]}"


def _provide_flatc() -> None:
    try:
        toolchain.provide(toolchain.FLATC)
    except PayloadbenchError as error:
        warn(f"FlatBuffers needs flatc, and is skipped. {error.detail}")


def _benchmarks_then(suite: Suite, past: _Past) -> dict[str, Benchmark]:
    """The base's own list of files, so that moving or renaming one keeps its baseline."""
    if suite.listed_in is None:
        return {}
    past.extract([suite.listed_in])
    path = past.place_of(suite.listed_in)
    try:
        return {each.name: each for each in read_config(path).benchmark} if path.exists() else {}
    except InputError:
        # This change may be the one that mends it.
        return {}


def _baseline(folder: Path, benchmark: Benchmark, past: _Past) -> Baseline:
    payloads, schemas = (
        list(_from_folder(folder, patterns, past.top))
        for patterns in (benchmark.payloads, benchmark.schemas)
    )
    past.extract([_fixed_part(folder, pattern) for pattern in (*payloads, *schemas)])
    past.place_of(folder).mkdir(parents=True, exist_ok=True)
    files = find_files(past.place_of(folder), payloads, schemas)
    absent = f"has no {', '.join(files.missing)}"
    if not (files.payloads if payloads else files.schemas):
        return Baseline(None, f"No baseline: {past.description} {absent}.")
    note = f"The baseline is {past.description}." + (f" It {absent}." if files.missing else "")
    return Baseline(encode(benchmark, files, None, past.commit), note)


def _from_folder(folder: Path, patterns: list[str], top: Path) -> Iterator[str]:
    """An absolute path would name today's file on both sides, and nothing would ever grow."""
    for pattern in patterns:
        path = Path(os.path.normpath(folder / pattern))
        if not path.is_relative_to(top):
            path = path.resolve()
        if not path.is_relative_to(top):
            raise InputError("Outside the repository", f"git has no history of {pattern}.")
        yield os.path.relpath(path, folder)


def _fixed_part(folder: Path, pattern: str) -> Path:
    """The folder or file that holds all that a glob can match."""
    fixed = re.sub(r"[^/]*[*?\[].*", "", pattern)
    return Path(os.path.normpath(folder / fixed))
