"""Each runtime's usual harness, set up to run the loops in this folder and report CPU time."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from benchmarks.handwritten.under_pyperf import HERE, SCHEMA
from payloadbench import locations
from payloadbench.formats.registry import LANGUAGES
from payloadbench_cli.setup import go, maven, rust
from payloadbench_worker.runtimes.js.runtime import settled_node
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.installation import class_path
from payloadbench_worker.runtimes.rust.toolbox import generate as generate_rust


@dataclass(frozen=True)
class Cell:
    codec: str
    payload: str
    metric: str
    # These only size the run: about how long a call takes, and how much of a core it will get.
    ns: float
    share: float

    def calls(self, seconds: float) -> int:
        return max(2, round(seconds * 1e9 / self.ns))


@dataclass(frozen=True)
class Harness:
    folder: Path
    # JSON comes first.
    codecs: tuple[str, ...]
    command: Callable[[Cell], list[object]]
    # Finds the nanoseconds of one call in what the command printed.
    figure: str = r"^([\d.]+)$"

    def run_together(self, cells: list[Cell]) -> list[float]:
        processes = [
            subprocess.Popen(
                list(map(str, self.command(cell))),
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            for cell in cells
        ]
        outputs = [process.communicate()[0].decode() for process in processes]
        found = [re.search(self.figure, output, re.MULTILINE) for output in outputs]
        assert all(found), outputs
        return [float(each[1]) for each in found if each]


def pyperf(folder: Path) -> Harness:
    """Its processes keep freed memory, as our runner does."""
    heap = [f"MALLOC_{name}_THRESHOLD_={30 * 2**20}" for name in ("MMAP", "TRIM")]

    def command(cell: Cell) -> list[object]:
        options = ["--worker", f"--loops={cell.calls(0.03)}", "--warmups=1", "--values=3"]
        what = [folder, cell.codec, cell.payload, cell.metric]
        return ["env", *heap, sys.executable, HERE / "loops.py", *what, *options]

    return Harness(folder, ("json", "protobuf", "msgpack"), command)


def tinybench(folder: Path) -> Harness:
    """Its processes have our runner's heap settings."""
    return Harness(
        folder,
        ("json", "protobufjs", "msgpackr"),
        lambda cell: [*settled_node(), HERE / "loops.mjs", cell.codec, cell.payload, cell.metric],
    )


def benchmark_ips(folder: Path) -> Harness:
    files = {name: text.encode() for name, text in SCHEMA.items()}
    [file] = FileDescriptorSet.FromString(LANGUAGES["protobuf"].read(files).compiled).file
    (folder / "people.descriptor").write_bytes(file.SerializeToString())
    return Harness(
        folder,
        ("json", "protobuf"),
        lambda cell: ["ruby", HERE / "loops.rb", cell.codec, cell.payload, cell.metric],
    )


def go_test(folder: Path) -> Harness:
    sources = [locations.runner_sources("go") / name for name in ("go.mod", "go.sum")]
    for source in (*sources, HERE / "go" / "loops_test.go"):
        shutil.copy(source, folder)
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{HERE}", "people.proto"]
    for step in (
        ["go", "build", "google.golang.org/protobuf/cmd/protoc-gen-go"],
        [*protoc, "--plugin=./protoc-gen-go", "--go_out=Mpeople.proto=./;loops:."],
        ["go", "test", "-c", "-vet=off", "-o", "loops"],
    ):
        subprocess.run(step, cwd=folder, env=os.environ | go.environment(), check=True)

    def command(cell: Cell) -> list[object]:
        chosen = [f"-test.bench=_{cell.codec}_{cell.metric}", f"-payload={cell.payload}"]
        return ["./loops", *chosen, "-test.cpu=1", f"-test.benchtime={cell.calls(0.3)}x"]

    return Harness(folder, ("json", "protobuf"), command, r"([\d.]+) cpu-ns/op")


def jmh(folder: Path) -> Harness:
    """Its forks have our collector and heap, and compile in the background as usual."""
    generator = "org.openjdk.jmh:jmh-generator-annprocess:1.37"
    maven.fetch([generator], folder / "jmh", with_dependencies=True)
    (folder / "people.proto").write_text(SCHEMA["people.proto"] + 'option java_package = "loops";')
    toolbox.protoc(["--java_out=.", "people.proto"], folder)
    path = f"classes:jmh/*:{class_path('jackson', 'protobuf')}"
    sources = [*(HERE / "jvm").glob("*.java"), "loops/PeopleOuterClass.java"]
    exports = "--add-exports=java.management/sun.management=ALL-UNNAMED"
    javac = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:full", "-cp", path, "-d", "classes"]
    subprocess.run([*javac, exports, *sources], cwd=folder, check=True)
    heap = f"-XX:+UseSerialGC -Xms48m -XX:NewSize=32m -XX:+AlwaysPreTouch {exports}"

    def command(cell: Cell) -> list[object]:
        # An iteration's length is on the wall clock.
        iteration = f"{round(400 / cell.share)}ms"
        return [
            *("java", "-XX:TieredStopAtLevel=1", "-Djmh.ignoreLock=true", exports, "-cp", path),
            *("org.openjdk.jmh.Main", "-bm", "avgt", "-f", 1, "-jvmArgs", heap, "-foe", "true"),
            *("-wi", 5, "-w", iteration, "-i", 1, "-r", iteration, "-prof", "loops.CpuTime"),
            *("-p", f"payload={cell.payload}", f"{cell.codec}_{cell.metric}"),
        ]

    return Harness(folder, ("jackson", "protobuf"), command, r"^\s+cpu: +([\d.]+) ns/op")


def criterion(folder: Path) -> Harness:
    shutil.copytree(HERE / "rust", folder, dirs_exist_ok=True)
    shutil.copy(locations.runner_sources("rust") / "Cargo.lock", folder)
    files = {name: text.encode() for name, text in SCHEMA.items()}
    [code] = generate_rust("prost", LANGUAGES["protobuf"].read(files).compiled).values()
    (folder / "_.rs").write_text(code)
    environment = os.environ | rust.environment()
    for step in (["flatc", "--rust", "people.fbs"], ["cargo", "build", "--release", "--quiet"]):
        subprocess.run(step, cwd=folder, env=environment, check=True)
    shutil.copy(Path(environment["CARGO_TARGET_DIR"], "release", "loops"), folder)

    def command(cell: Cell) -> list[object]:
        heap = [f"MALLOC_MMAP_THRESHOLD_={32 << 20}", f"MALLOC_TRIM_THRESHOLD_={2**31 - 1}"]
        # The heap keeps freed memory, as the runner's does. The length is on the wall clock.
        what = [cell.codec, cell.payload, cell.metric, round(100 / cell.share)]
        return ["env", *heap, "./loops", *what]

    return Harness(folder, ("serde-json", "prost", "flatbuffers", "rmp-serde"), command)


HARNESSES = {
    "python": pyperf,
    "node": tinybench,
    "jvm": jmh,
    "go": go_test,
    "ruby": benchmark_ips,
    "rust": criterion,
}
