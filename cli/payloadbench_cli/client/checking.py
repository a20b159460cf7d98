"""`payloadbench check`: the gate between a git revision and the working tree."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from payloadbench.analysis.gate.decide import Baseline, gate
from payloadbench.errors import InputError, PayloadbenchError
from payloadbench.evolution.runs import check_runs
from payloadbench.evolution.summary import if_changed, worst
from payloadbench_cli.client import revision
from payloadbench_cli.client.benchmarks import Benchmark, Suite, read_config
from payloadbench_cli.client.encoding import encode
from payloadbench_cli.client.files import find_files
from payloadbench_cli.client.git import Repository
from payloadbench_cli.client.outcome import Outcome
from payloadbench_cli.client.roots import Inputs, by_root
from payloadbench_cli.setup import toolchain
from payloadbench_cli.terminal import console, warn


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
    provide_compilers()
    if any(benchmark.gate.needs_measuring for benchmark in suite.benchmarks):
        warn("`check` gates only sizes. The rules on time and memory need `submit`.")
    branch = revision.current_branch(repository)
    outcomes = []
    with tempfile.TemporaryDirectory() as copy:
        past = _Past(top, Path(copy).resolve(), commit, description)
        then = _benchmarks_then(suite, past)
        for benchmark in suite.benchmarks:
            files = find_files(suite.folder, benchmark.payloads, benchmark.schemas).complete()
            past.extract(files.paths)
            earlier, note = _baseline(suite.folder, then.get(benchmark.name, benchmark), past)
            for now, before in by_root(Inputs(benchmark, files), earlier):
                absent = Baseline(None, note)
                if earlier and not before:
                    absent = Baseline(None, f"This type is new since {description}.", False)
                outcomes.append(_outcome(now, before, absent, branch, commit))
    return outcomes


def _outcome(
    now: Inputs, before: Inputs | None, baseline: Baseline, branch: str | None, commit: str
) -> Outcome:
    sizes_only = {"max_time_growth": None, "max_memory_growth": None}
    rules = now.benchmark.gate.model_copy(update=sizes_only)
    head = encode(now.benchmark, now.files, branch, None, rules)
    if before:
        base = encode(before.benchmark, before.files, None, commit, rules)
        baseline = replace(baseline, side=base)
        if rules.breaking != "off":
            pairs = ((base.written.get(part, {}), new) for part, new in head.written.items())
            head = replace(head, compatibility=worst(if_changed(check_runs(*p)) for p in pairs))
    return Outcome(head.run, gate(head, baseline, rules))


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
    fork = _fork(repository, name, commit) if repository.is_branch(name) else commit
    if fork is None:
        why = "this clone is shallow" if repository.is_shallow() else "they share no history"
        warn(f"There is no merge base with {name}, as {why}. Comparing with its tip.")
        tip = f"the tip of {name} at {commit[:8]}, which may have changes of its own"
        return commit, f"{tip}: no merge base was found, as {why}"
    if fork != commit:
        return fork, f"{fork[:8]}, the merge base with {name}"
    return commit, f"{name} at {commit[:8]}"


def _fork(repository: Repository, name: str, tip: str) -> str | None:
    """A shallow clone fetches the commit that CI names, or else history until the two meet."""
    found = repository.merge_base(name)
    if found or not repository.is_shallow():
        return found
    told = revision.told_merge_base(repository, name.removeprefix("origin/"))
    if told and (repository.commit(told) or repository.fetch(told, "--depth=1")):
        return told
    console.print(f"This clone is shallow. Fetching history to find the merge base with {name}.")
    for depth in ("--deepen=100", "--unshallow"):
        if repository.fetch(tip, depth) and (found := repository.merge_base(name)):
            break
    return found


def provide_compilers() -> None:
    for label, tool in (("FlatBuffers", toolchain.FLATC), ("Cap'n Proto", toolchain.CAPNP)):
        try:
            toolchain.provide(tool)
        except PayloadbenchError as error:
            warn(f"{label} needs {tool.program}, and is skipped. {error.detail}")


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


def _baseline(folder: Path, benchmark: Benchmark, past: _Past) -> tuple[Inputs | None, str]:
    """With the note that names it, or says why there is none."""
    payloads, schemas = (
        list(_from_folder(folder, patterns, past.top))
        for patterns in (benchmark.payloads, benchmark.schemas)
    )
    past.extract([_fixed_part(folder, pattern) for pattern in (*payloads, *schemas)])
    past.place_of(folder).mkdir(parents=True, exist_ok=True)
    files = find_files(past.place_of(folder), payloads, schemas)
    absent = f"has no {', '.join(files.missing)}"
    if not (files.payloads if payloads else files.schemas):
        return None, f"No baseline: {past.description} {absent}."
    note = f"The baseline is {past.description}." + (f" It {absent}." if files.missing else "")
    return Inputs(benchmark, files), note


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
