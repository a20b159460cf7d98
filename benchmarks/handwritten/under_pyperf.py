"""Runs the hand-written loops under pyperf."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyperf

HERE = Path(__file__).parent
SCHEMA = {"people.proto": (HERE / "people.proto").read_text()}


@contextmanager
def workspace(payloads: dict[str, str]) -> Iterator[Path]:
    with TemporaryDirectory() as name:
        protoc = ["-m", "grpc_tools.protoc", f"-I{HERE}", f"--python_out={name}", *SCHEMA]
        subprocess.run([sys.executable, *protoc], check=True)
        for payload, text in payloads.items():
            Path(name, payload).write_text(text, encoding="utf-8")
        yield Path(name)


def run(folder: Path, codec: str, benchmarks: list[str], options: list[str]) -> dict[str, float]:
    """Mean nanoseconds, by benchmark. Each is named PAYLOAD:METRIC."""
    output = folder / "results.json"
    output.unlink(missing_ok=True)
    command = [HERE / "loops.py", folder, codec, *benchmarks, "--output", output, *options]
    subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.DEVNULL)
    return {each.get_name(): each.mean() * 1e9 for each in pyperf.BenchmarkSuite.load(str(output))}
