"""Fills the project in `clients/android` with one run's classes and test data."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench.devices.kit import AndroidKit
from payloadbench.errors import PayloadbenchError
from payloadbench.limits import MIB
from payloadbench.prepare.events import Bundle
from payloadbench.results import FORMAT_LABELS, Skipped
from payloadbench_worker.child.frames import File
from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.events import Dropped
from payloadbench_worker.conductor.plan import Plan
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.js.kit import LARGEST_ENCODING
from payloadbench_worker.runtimes.jvm.catalog import CODECS
from payloadbench_worker.runtimes.jvm.installation import jars
from payloadbench_worker.runtimes.jvm.program import package_of
from payloadbench_worker.runtimes.jvm.runtime import JvmRuntime

# Android has no StAX for Woodstox, Avro does not support it, and the full Protobuf library cannot
# share an app with the lite one.
_NOT_ON_ANDROID = ("jvm/xml", "jvm/avro", "jvm/protobuf")
_TEST = "benchmark/src/androidTest"


@dataclass(frozen=True)
class _Project:
    files: dict[str, bytes]

    def add_folder(self, folder: Path, pattern: str, place: str = "") -> None:
        for path in filter(Path.is_file, folder.rglob(pattern)):
            self.files[str(Path(place, path.relative_to(folder)))] = path.read_bytes()

    def add_data(self, path: str) -> str:
        """Named by content, since formats share their values."""
        content = Path(path).read_bytes()
        name = f"data/{hashlib.sha256(content).hexdigest()[:16]}.bin"
        self.files[f"{_TEST}/resources/payloadbench/{name}"] = content
        return name

    def zipped(self) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in sorted(self.files.items()):
                archive.writestr(f"payloadbench-android/{name}", content)
        return out.getvalue()


def make_project(plan: Plan) -> Iterator[File | AndroidKit]:
    """A codec goes in only once it has been compiled and verified here, as for a run on the JVM."""
    runtime = JvmRuntime()
    codecs = [codec for codec in runtime.codecs() if codec.id not in _NOT_ON_ANDROID]
    formats = {codec.format for codec in codecs}
    wanted = [case.for_codecs() for case in plan.cases if case.bundle.format in formats]
    notes = [_too_large(case.bundle) for case in wanted if not _fits(case.bundle)]
    fitting = replace(plan, cases=[case for case in wanted if _fits(case.bundle)])
    with TemporaryDirectory() as folder:
        stage = Stage(fitting, runtime, Path(folder))
        events: list[object] = [*stage.add(*codecs)]
        with closing(
            Round(runtime, "standard", stage.trials, Budget(plan.budget_seconds))
        ) as check:
            events += [*check.start(), *check.verify()]
        notes += [_left_out(event.skipped) for event in events if isinstance(event, Dropped)]
        trials = [trial for trial in stage.trials if trial.active]
        if not any(trial.codec.format for trial in trials):
            raise PayloadbenchError("Nothing to measure on Android", " ".join(notes[:3]))
        content = _project(trials).zipped()
    yield File(content)
    yield AndroidKit(
        file=hashlib.sha256(content).hexdigest(),
        bytes=len(content),
        codecs=list(dict.fromkeys(f"android/{_name(trial)}" for trial in trials)),
        notes=list(dict.fromkeys(notes)),
    )


def _project(trials: Sequence[Trial]) -> _Project:
    project = _Project({})
    project.add_folder(build_folder("jvm") / "android", "*")
    for program in {trial.staged.program for trial in trials}:
        for sources in ("*.java", "*.kt"):
            project.add_folder(Path(program), sources, f"{_TEST}/java")
    libraries = {CODECS[_name(trial)].library for trial in trials if trial.codec.format}
    coordinates = sorted({jar.coordinate for library in libraries for jar in jars(library)})
    project.files["benchmark/libraries.txt"] = "".join(f"{c}\n" for c in coordinates).encode()
    listing = json.dumps({"points": _points(trials, project)}, indent=2)
    project.files[f"{_TEST}/resources/payloadbench/kit.json"] = listing.encode()
    return project


def _points(trials: Sequence[Trial], project: _Project) -> list[object]:
    grouped: dict[tuple[str, int | None], dict[str, list[Trial]]] = {}
    for trial in trials:
        bundle = trial.case.bundle
        point = grouped.setdefault((bundle.payload, bundle.items), {})
        point.setdefault(bundle.format, []).append(trial)
    return [
        {
            "payload": payload,
            "items": items,
            "encodings": [
                {
                    "format": format_id,
                    "messages": project.add_data(ours[0].staged.messages),
                    "values": project.add_data(ours[0].staged.values),
                    "codecs": list(map(_codec, ours)),
                }
                # gzip comes last, and by itself has nothing to be set beside.
                for format_id, ours in point.items()
                if ours[0].codec.format
            ],
        }
        for (payload, items), point in grouped.items()
        if any(ours[0].codec.format for ours in point.values())
    ]


def _codec(trial: Trial) -> dict[str, object]:
    return {
        "id": f"android/{_name(trial)}",
        "program": f"{package_of(_name(trial))}.Program",
        "library": trial.codec.library,
        # gzip's is this machine's Java, and not the phone's.
        "version": trial.codec.version if trial.codec.format else "",
        "lossy": bool(trial.losses),
    }


def _name(trial: Trial) -> str:
    return trial.codec.id.removeprefix("jvm/")


def _fits(bundle: Bundle) -> bool:
    return sum(map(len, bundle.messages)) <= LARGEST_ENCODING


def _too_large(bundle: Bundle) -> str:
    point = bundle.payload + (f" at {bundle.items:,} items" if bundle.items else "")
    return (
        f"{point} is left out as {FORMAT_LABELS[bundle.format]}: a phone is given at most "
        f"{LARGEST_ENCODING // MIB} MiB in one format."
    )


def _left_out(skip: Skipped) -> str:
    name = str(skip.codec).removeprefix("jvm/")
    return f"{name} is left out for {skip.payload}. {skip.reason}"
