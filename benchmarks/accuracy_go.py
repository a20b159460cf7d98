"""Go's figures against hand-written loops under `go test -bench`, run alternately.

A pair is one round of ours and one test process for each codec and payload, on one thread as ours
is. `go test` reads the wall clock, so this needs a quiet machine.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.accuracy import PAYLOADS
from benchmarks.handwritten import alternately, under_pyperf
from payloadbench import locations
from payloadbench_cli.setup import go, parts


def _compile_loops(folder: Path) -> None:
    sources = [locations.runner_sources("go") / name for name in ("go.mod", "go.sum")]
    for source in (*sources, under_pyperf.HERE / "go" / "loops_test.go"):
        shutil.copy(source, folder)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{under_pyperf.HERE}", "people.proto"]
    for command in (
        ["go", "build", "google.golang.org/protobuf/cmd/protoc-gen-go"],
        [*protoc, "--plugin=./protoc-gen-go", "--go_out=Mpeople.proto=./;loops:."],
        ["go", "test", "-c", "-vet=off", "-o", "loops"],
    ):
        subprocess.run(command, cwd=folder, env=os.environ | go.environment(), check=True)


def main(smoke: bool) -> None:
    parts.set_up(parts.optional_runtime("go"))
    with under_pyperf.workspace(PAYLOADS) as folder:
        _compile_loops(folder)

        def theirs(codec: str, payload: str) -> dict[str, float]:
            printed = subprocess.check_output(
                [folder / "loops", f"-test.bench=_{codec}_", "-test.benchtime=200ms"],
                env={"PAYLOAD": str(folder / payload), "GOMAXPROCS": "1"},
                text=True,
            )
            found = re.findall(rf"_{codec}_(\w+)\s+\d+\s+([\d.]+) ns/op", printed)
            return {metric: float(ns) for metric, ns in found}

        alternately.compare("go", "go test -bench", theirs, smoke)
