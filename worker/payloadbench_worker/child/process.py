"""Starting a child, handing it work, and leaving nothing of it behind."""

import logging
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from payloadbench.run import RunError
from payloadbench_worker.child.frames import Failed, Finished, OutOfMemory, read_frames
from payloadbench_worker.child.sandbox import child_environment, in_sandbox
from payloadbench_worker.child.scratch import new_scratch

log = logging.getLogger(__name__)

Argument = TypeVar("Argument")
Event = TypeVar("Event")

# Waits for its stdin to close, which also happens when the worker is killed outright.
_WATCHDOG = 'read _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }'
# What native code prints when an allocation fails, just before it aborts.
_ALLOCATION_FAILURES = (
    "MemoryError",
    "memory allocation of",
    "bad_alloc",
    "Cannot allocate memory",
)


class WorkFailedError(Exception):
    """Trying again would not help."""

    def __init__(self, error: RunError, roots: Sequence[str] = ()) -> None:
        super().__init__(error.detail)
        self.error = error
        # The types that the user could choose as the root instead.
        self.roots = list(roots)


class ChildDiedError(Exception):
    """The child ended without saying why. The message is a sentence for the user."""


class Child:
    """Leads a process group, and serves one piece of work at a time."""

    # Its last work ended well, so it could take more.
    finished = False

    def __init__(self, memory_bytes: int, sandboxed: bool, preload: Sequence[str] = ()) -> None:
        self._memory_bytes = memory_bytes
        scratch, lock = new_scratch()
        command = [sys.executable, "-P", "-m", __package__, str(memory_bytes), *preload]
        # A file, since a pipe that nobody drains would block a talkative child.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            in_sandbox(command, scratch) if sandboxed else command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            cwd=scratch,
            env=child_environment(scratch),
            start_new_session=True,
        )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "watchdog", str(self._process.pid), str(scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
            start_new_session=True,
            pass_fds=[lock],
        )
        os.close(lock)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(
        self,
        work: Callable[[Argument], Iterable[Event]],
        argument: Argument,
        event_types: Iterable[type],
    ) -> Iterator[Event]:
        """Call `work(argument)` in the child. `work` must be importable by its name."""
        assert self._process.stdin and self._process.stdout
        self.finished = False
        with suppress(BrokenPipeError):
            pickle.dump((work, argument), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
        del argument
        frame: Any
        for frame in read_frames(self._process.stdout, event_types, self._memory_bytes):
            match frame:
                case Finished():
                    self.finished = True
                    return
                case Failed():
                    if output := self._output():
                        log.warning("A child failed", extra={"output": output})
                    error = RunError.model_validate(frame, from_attributes=True)
                    raise WorkFailedError(error, frame.roots)
                case OutOfMemory():
                    raise self._out_of_memory()
            yield frame
        raise self._cause_of_death()

    def kill(self) -> None:
        """May be called from any thread."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._watchdog.communicate()
        self._process.wait()
        for stream in filter(None, (self._process.stdin, self._process.stdout, self._stderr)):
            with suppress(BrokenPipeError):
                stream.close()

    def _output(self) -> str:
        end = self._stderr.seek(0, os.SEEK_END)
        self._stderr.seek(max(0, end - 4000))
        return self._stderr.read().decode(errors="replace").strip()

    def _out_of_memory(self) -> WorkFailedError:
        detail = (
            f"The work needed more than the limit of {self._memory_bytes:,} bytes of memory. "
            "The setting PAYLOADBENCH_CHILD_MEMORY_BYTES raises it."
        )
        return WorkFailedError(RunError(title="Out of memory", detail=detail))

    def _cause_of_death(self) -> Exception:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.kill()
        status, output = self._process.wait(), self._output()
        if output:
            log.warning("A child died", extra={"status": status, "output": output})
        if any(sign in output for sign in _ALLOCATION_FAILURES):
            return self._out_of_memory()
        # bubblewrap reports a signal as a shell does.
        number = -status if status < 0 else status - 128
        if number == signal.SIGKILL:
            return ChildDiedError("Its process was killed, perhaps for lack of memory.")
        if number in set(signal.Signals):
            return ChildDiedError(f"Its process crashed with {signal.Signals(number).name}.")
        return ChildDiedError(f"Its process ended with status {status}; the worker's log has more.")
