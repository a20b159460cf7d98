"""One runner process, and the frames that pass to and from it."""

import os
import selectors
import signal
import subprocess
import tempfile
import time

from google.protobuf.message import DecodeError

from payloadbench_worker.conductor.runner_pb2 import Reply, Request

# Stray text on stdout reads as a length of at least 0x20202020, or as garbage within one.
LONGEST_FRAME = 0x20000000


class RunnerError(Exception):
    """A request failed. The text completes a sentence that starts with the codec's id."""


class CrashError(RunnerError):
    """The runner ended by itself, or was killed."""


class HangError(RunnerError):
    """The runner gave no answer in time, and was stopped."""


def frame(content: bytes) -> bytes:
    return len(content).to_bytes(4, "little") + content


class RunnerProcess:
    def __init__(self, command: list[str], patience: float) -> None:
        self._patience = patience
        # A file, since a pipe that nobody drains would block a talkative runner.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                bufsize=0,
            )
        except OSError as error:
            self._stderr.close()
            raise RunnerError(f"could not be started: {error.strerror}") from error
        assert self._process.stdin and self._process.stdout
        self._input = self._process.stdin
        self._output = self._process.stdout
        self._selector = selectors.PollSelector()
        self._selector.register(self._output, selectors.EVENT_READ)

    @property
    def closed(self) -> bool:
        return self._output.closed

    def send(self, request: Request) -> None:
        try:
            self._input.write(frame(request.SerializeToString()))
        except BrokenPipeError:
            raise self._crash() from None

    def receive(self, deadline: float | None = None) -> Reply:
        deadline = deadline or time.monotonic() + self._patience
        length = int.from_bytes(self._read(4, deadline), "little")
        try:
            if length >= LONGEST_FRAME:
                raise DecodeError
            reply = Reply.FromString(self._read(length, deadline))
        except DecodeError:
            self.close()
            raise RunnerError("wrote something that is not a reply") from None
        if reply.HasField("error"):
            raise RunnerError(f"failed: {reply.error[:500]}")
        return reply

    def ask(self, request: Request) -> Reply:
        deadline = time.monotonic() + self._patience
        self.send(request)
        return self.receive(deadline)

    def close(self) -> None:
        # A runner has nothing to save, and freeing a large heap in good order takes seconds.
        self._process.kill()
        self._process.wait()
        for resource in (self._selector, self._input, self._output, self._stderr):
            resource.close()

    def _read(self, count: int, deadline: float) -> bytes:
        chunks = []
        while count:
            if not self._selector.select(deadline - time.monotonic()):
                self.close()
                raise HangError(f"gave no answer within {self._patience:.0f} s")
            chunk = os.read(self._output.fileno(), min(count, 1 << 20))
            if not chunk:
                raise self._crash()
            chunks.append(chunk)
            count -= len(chunk)
        return b"".join(chunks)

    def _crash(self) -> CrashError:
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            how = "closed its output"
        else:
            how = (signal.strsignal(-status) or "") if status < 0 else f"exit status {status}"
        self._stderr.seek(max(0, self._stderr.seek(0, os.SEEK_END) - 4096))
        lines = self._stderr.read().decode(errors="replace").strip().splitlines()
        self.close()
        telling = [line for line in lines if "error" in line.lower()] or lines
        return CrashError(f"crashed ({how})" + (f": {telling[-1][:300]}" if telling else ""))
