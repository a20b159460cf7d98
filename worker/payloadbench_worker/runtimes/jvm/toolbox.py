"""Runs the libraries' own code generators, and the Java and Kotlin compilers."""

import atexit
import select
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench.errors import UnsupportedError
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.jvm.installation import class_path, jars, java

# Text by relative path.
Files = dict[str, str]

_PATIENCE_SECONDS = 300


def generated(inputs: Mapping[str, str], run: Callable[[Path, Path], None]) -> Files:
    """What `run` writes, given a folder of the inputs and an empty one."""
    with TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in"), Path(scratch, "out")
        output.mkdir()
        for name, text in inputs.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text)
        run(source, output)
        files = sorted(path for path in output.rglob("*") if path.is_file())
        return {str(path.relative_to(output)): path.read_text() for path in files}


def run_program(command: Sequence[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise _refusal(Path(command[0]).name, done.stderr or done.stdout)


def protoc(arguments: Sequence[str], folder: Path) -> None:
    run_program([str(build_folder("jvm") / "protoc"), *arguments], folder)


def wire(arguments: Sequence[str]) -> None:
    _ask("wire", arguments)


def avro(schema: Path, output: Path) -> None:
    _ask("avro", [str(schema), str(output)])


def javac(libraries: Sequence[str], sources: Sequence[Path], output: Path) -> None:
    output.mkdir()
    _ask("javac", [class_path(*libraries), str(output), *map(str, sources)])


def kotlinc(libraries: Sequence[str], kotlin: Path, users: Sequence[Path], output: Path) -> None:
    """Compiles one Kotlin file, and then the Java sources that use it."""
    plugin = build_folder("jvm") / "lib" / jars("kotlinc-plugin")[0].file_name
    _ask("kotlinc", [class_path(*libraries), *map(str, [output, plugin, kotlin, *users])])


def _ask(tool: str, arguments: Sequence[str]) -> None:
    process = _process()
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        print(tool, *arguments, sep="\t", file=process.stdin, flush=True)
    answered = select.select([process.stdout], [], [], _PATIENCE_SECONDS)[0]
    if not (answer := process.stdout.readline() if answered else ""):
        _process.cache_clear()
        process.kill()
        ended = f"its JVM ended with status {process.wait()}"
        answer = ended if answered else f"it took over {_PATIENCE_SECONDS} s"
    if answer.strip():
        raise _refusal(tool, answer)


@cache
def _process() -> subprocess.Popen[str]:
    """Lasts as long as this process does. It is idle while codecs are timed."""
    # The tools run too briefly to repay the optimising compiler.
    options = ["-XX:TieredStopAtLevel=1", "-Xms384m", "-Xmx1g"]
    # The Kotlin compiler overflows the 48 MB that come with that level, and is compiled again.
    options.append("-XX:ReservedCodeCacheSize=240m")
    options.append("--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED")
    path = class_path("generators", "wire", "avro", "kotlinc")
    process = subprocess.Popen(
        [*java(), *options, "-cp", path, "payloadbench.toolbox.Toolbox"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
    atexit.register(process.kill)
    return process


def _refusal(tool: str, output: str) -> UnsupportedError:
    reason = " ".join(output.split())[:400].rstrip(".")
    return UnsupportedError(f"{tool} could not make Java classes for this schema: {reason}.")
