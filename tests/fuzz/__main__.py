"""Fuzzes one reader with atheris, carrying on past findings. Exits with 1 if there are any."""

import argparse
import importlib.util
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from payloadbench_cli.setup import toolchain
from tests.fuzz.guided import fuzz
from tests.fuzz.targets import TARGETS


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("name", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=600)
    default = Path(tempfile.gettempdir(), "payloadbench-fuzz")
    parser.add_argument("--folder", type=Path, default=default, help="for corpora and findings")
    options = parser.parse_args()
    if not importlib.util.find_spec("atheris"):
        sys.exit("This needs atheris. Install it: .venv/bin/uv pip install -p .venv atheris")
    toolchain.provide(toolchain.FLATC, toolchain.CAPNP)
    corpus, findings = (options.folder / options.name / part for part in ("corpus", "findings"))
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)
    for index, seed in enumerate(TARGETS[options.name].seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)
    # Earlier findings are tried again, and come back only if they still fail.
    for path in findings.iterdir():
        path.unlink() if path.suffix == ".txt" else path.replace(corpus / path.name)

    # A new interpreter imports the readers under instrumentation, and may crash alone.
    context = multiprocessing.get_context("spawn")
    executions = context.RawValue("Q")
    start = time.monotonic()
    while (left := round(start + options.seconds - time.monotonic())) > 0:
        before = executions.value
        child = context.Process(
            target=fuzz, args=(options.name, left, corpus, findings, executions)
        )
        child.start()
        child.join()
        if executions.value == before:
            sys.exit("The fuzzer did not start.")
    found = sorted(path for path in findings.iterdir() if path.suffix != ".txt")
    print(
        f"{options.name}: {time.monotonic() - start:.0f} s, {os.times().children_user:.0f} s of "
        f"processor time, {executions.value:,} inputs, {len(found)} findings"
    )
    for path in found:
        print(path)
    sys.exit(bool(found))


main()
