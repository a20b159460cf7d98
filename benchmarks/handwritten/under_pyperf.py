"""Runs the hand-written loops under pyperf."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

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


def run(folder: Path, codec: str, payload: str, metric: str, options: list[str]) -> None:
    command = [sys.executable, HERE / "loops.py", folder, codec, payload, metric, *options]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
