"""A codec's runners for the length of one round."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.process import RunnerProcess
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Codec, Runtime


class Host:
    """Loads cases as needed. A crash belongs to one case, so the next gets a new process."""

    def __init__(self, codec: Codec, command: list[str], patience: float) -> None:
        # Counts processes. Whatever was warmed up in an earlier one is cold again.
        self.generation = 0
        self._hello = pb.Request(hello=pb.Hello(codec=codec.id, modules=codec.modules))
        self._command = command
        self._patience = patience
        self._process: RunnerProcess | None = None
        self._greeting: pb.Greeting | None = None
        self._loaded: set[Trial] = set()
        self._fresh = True

    def start(self) -> RunnerProcess:
        """Returns without waiting, so that several runners can load their libraries at once."""
        if self._process is None or self._process.closed:
            self._process = RunnerProcess(self._command, self._patience)
            self.generation += 1
            self._greeting, self._loaded, self._fresh = None, set(), True
            self._process.send(self._hello)
        return self._process

    def greeting(self) -> pb.Greeting:
        process = self.start()
        if self._greeting is None:
            try:
                self._greeting = process.receive().greeting
            except Exception:
                self.close()
                raise
        return self._greeting

    def first_decode(self, trial: Trial) -> pb.Timing:
        began = time.monotonic()
        if not self._fresh:
            self.close()
        timing = self._ready().ask(pb.Request(first_decode=trial.staged)).timing
        trial.seconds += time.monotonic() - began
        return timing

    def ask(self, trial: Trial, request: pb.Request) -> pb.Reply:
        began = time.monotonic()
        process = self._ready()
        if trial not in self._loaded:
            process.ask(pb.Request(load=trial.staged))
            self._loaded.add(trial)
        reply = process.ask(request)
        trial.seconds += time.monotonic() - began
        return reply

    def close(self) -> None:
        if self._process is not None:
            self._process.close()

    def _ready(self) -> RunnerProcess:
        self.greeting()
        process = self.start()
        self._fresh = False
        return process


class Hosts(NamedTuple):
    """Where one trial runs. The two are the same, unless its pace keeps them apart."""

    reader: Host
    writer: Host

    def of(self, operation: pb.Operation) -> Host:
        return self.reader if operation in (pb.DECODE_READ, pb.DECODE) else self.writer


def place(
    runtime: Runtime, trials: Sequence[Trial], patience: float
) -> Iterator[tuple[Trial, Hosts]]:
    """Trials come in order of size, so that those that must share a process are alike."""
    command = runtime.command()
    for codec in dict.fromkeys(trial.codec for trial in trials):
        own, apart = [each for each in trials if each.codec == codec], runtime.pace(codec).apart
        new = partial(Host, codec, command, patience)
        pairs = [Hosts(new(), new()) for _ in own[:apart]] or [Hosts(host := new(), host)]
        for index, trial in enumerate(own):
            yield trial, pairs[index * len(pairs) // len(own)]
