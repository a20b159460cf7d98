"""Children and commands, forked from one process that has done their imports."""

import importlib
import multiprocessing
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from payloadbench.limits import MIB
from payloadbench_cli.main import main
from payloadbench_worker.child import __main__ as child_program
from payloadbench_worker.child.process import Child
from payloadbench_worker.child.sandbox import child_environment
from payloadbench_worker.child.supply import ChildSupply
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.pace import hurry

_MEMORY_BYTES = 4096 * MIB
_PRELOADED = (
    *(
        f"payloadbench.{name}"
        for name in ("formats", "payloads", "prepare", "delivery", "evolution")
    ),
    "payloadbench_cli.client",
)
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",
        "payloadbench_worker.app",
        __name__,
        *(
            module.name
            for package in _PRELOADED
            for module in pkgutil.walk_packages(
                importlib.import_module(package).__path__, f"{package}."
            )
        ),
        "tests.support.warmed",
    ]
)


def run_command(arguments, folder, environment):
    """`payloadbench ARGUMENTS`, as `subprocess.run` would give it, without a second of imports."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("stdout", "stderr")]
        fork = _FORKS.Process(target=_command, args=(arguments, folder, environment, outputs))
        fork.start()
        fork.join()
        return subprocess.CompletedProcess(arguments, fork.exitcode, *map(Path.read_text, outputs))


def _command(arguments, folder, environment, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv[1:] = map(str, arguments)
    main()


class ForkedChildren(ChildSupply):
    """They measure in a hurry."""

    def __init__(self):
        super().__init__(_MEMORY_BYTES, sandboxed=False)

    def _start(self):
        return _ForkedChild()


class _ForkedChild(Child):
    """Only its start differs: the program, the frames and the failures are the real ones."""

    def __init__(self):
        self._memory_bytes = _MEMORY_BYTES
        scratch = Path(tempfile.mkdtemp(prefix="payloadbench-child-"))
        self._stderr = (scratch / "stderr").open("w+b")
        (their_in, our_out), (our_in, their_out) = _FORKS.Pipe(False), _FORKS.Pipe(False)
        arguments = (their_in, their_out, scratch, child_environment(scratch))
        with their_in, their_out, our_in, our_out:
            fork = self._fork = _FORKS.Process(target=_serve, args=arguments, daemon=True)
            fork.start()
            self._process = SimpleNamespace(
                pid=fork.pid,
                stdin=os.fdopen(os.dup(our_out.fileno()), "wb"),
                stdout=os.fdopen(os.dup(our_in.fileno()), "rb"),
                poll=lambda: fork.exitcode,
                wait=lambda seconds=None: fork.join(seconds) or fork.exitcode,
            )
        self._watchdog = SimpleNamespace(
            communicate=lambda: shutil.rmtree(scratch, ignore_errors=True)
        )

    def kill(self):
        # It may not lead a group yet.
        self._fork.kill()
        super().kill()


def _serve(stdin, stdout, scratch, environment):
    os.setsid()
    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = str(scratch)
    sys.stdin = os.fdopen(os.dup(stdin.fileno()))
    os.dup2(stdout.fileno(), 1)
    os.dup2(os.open("stderr", os.O_WRONLY | os.O_APPEND), 2)
    RUNTIMES.update({name: hurry(runtime) for name, runtime in RUNTIMES.items()})
    child_program.main(_MEMORY_BYTES, [])
