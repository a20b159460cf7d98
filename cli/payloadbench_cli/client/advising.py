"""Advice on schemas, worked out in this process."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from payloadbench.errors import InputError
from payloadbench.exports.document import Document
from payloadbench.exports.markdown import to_markdown
from payloadbench.exports.run_tuning import summary, tuning
from payloadbench.exports.text import file_name
from payloadbench.tuning.advising import advise
from payloadbench.tuning.delivered import delivered_advice
from payloadbench.tuning.patches import tuned_files
from payloadbench.tuning.types import AdviceList, Sending, TunedFile
from payloadbench_cli.client import screen
from payloadbench_cli.client.benchmarks import Benchmark, Suite
from payloadbench_cli.client.checking import provide_compilers
from payloadbench_cli.client.encoding import job_for
from payloadbench_cli.client.files import find_files


@dataclass(frozen=True)
class Advised:
    name: str
    advice: AdviceList
    files: list[TunedFile]


def advise_suite(
    suite: Suite, sending: Sending, paths: list[str] | None, style: str, folder: Path | None
) -> None:
    provide_compilers()
    found = [_advised(suite, each, sending, paths) for each in suite.benchmarks]
    if style == "text":
        for index, each in enumerate(found):
            print(end="\n" * bool(index))
            screen.show(_document(each, sending))
    else:
        sys.stdout.buffer.write(_written(found, sending, style).encode())
    for each in found if folder else []:
        assert folder
        # Each benchmark has inferred schemas of its own, under the same names.
        own = folder / file_name(each.name, "tuned") if len(found) > 1 else folder
        for file in each.files:
            _write(folder if file.uploaded else own, file)


def _advised(
    suite: Suite, benchmark: Benchmark, sending: Sending, paths: list[str] | None
) -> Advised:
    files = find_files(suite.folder, benchmark.payloads, benchmark.schemas).complete()
    job = job_for(benchmark, files)
    advice = advise(job)
    tuned = tuned_files(advice, paths)
    return Advised(benchmark.name, delivered_advice(job, sending, advice), tuned)


def _document(found: Advised, sending: Sending) -> Document:
    own = {file.language for file in found.files if file.uploaded}
    totals = [t for t in found.advice.totals if t.format.partition("-")[0] in own]
    best = min(
        totals or found.advice.totals, key=lambda t: t.tuned_bytes / (t.bytes or 1), default=None
    )
    headline = summary(best) if best else "No change of type would make these messages smaller."
    return Document(found.name, [], headline, sections=list(tuning(found.advice, sending)))


def _written(found: list[Advised], sending: Sending, style: str) -> str:
    if style == "markdown":
        return "\n".join(to_markdown(_document(each, sending)) for each in found)
    if style == "diff":
        files = [file for each in found for file in each.files]
        # An inferred or derived schema is in no repository, and git would refuse the whole patch.
        return "".join(file.diff for file in [f for f in files if f.uploaded] or files)
    benchmarks = [{"name": each.name, **each.advice.model_dump(mode="json")} for each in found]
    return json.dumps({"benchmarks": benchmarks}, indent=2) + "\n"


def _write(folder: Path, file: TunedFile) -> None:
    path = folder / file.name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError("A schema's name leaves the folder", f"{file.name} is not in {folder}.")
    if path.exists() and not file.uploaded and path.read_bytes() != file.text.encode():
        raise InputError(
            "A file is in the way", f"{path} exists, and is not a schema that was given. Move it."
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(file.text.encode())
    print(f"Wrote {path}", file=sys.stderr)
