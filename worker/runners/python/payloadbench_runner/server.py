"""Answers each request of `runner.proto`."""

import sys
from importlib import import_module
from types import ModuleType

from payloadbench_runner import evidence, timing, wire
from payloadbench_runner.case import Case, loader, read_messages, settle


class Server:
    def __init__(self) -> None:
        self._clock = timing.Clock()
        self._programs: dict[str, ModuleType] = {}
        self._cases: dict[int, Case] = {}
        self._handlers = {
            1: self._hello,
            2: self._first_decode,
            3: self._load,
            4: self._verify,
            5: self._time,
            6: self._measure_memory,
        }

    def answer(self, request: bytes) -> bytes:
        try:
            [(kind, [body])] = wire.Message(request).chunks.items()
            return self._handlers[kind](wire.Message(body))
        except Exception as error:
            text = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
            return wire.chunk(1, text.encode(errors="replace"))

    def _hello(self, hello: wire.Message) -> bytes:
        for module in hello.texts(2):
            import_module(module)
        # Generated code makes a few calls for each level of a deep message.
        sys.setrecursionlimit(5000)
        settle()
        return wire.chunk(2, wire.integer(1, self._clock.cpu) + wire.double(2, self._clock.step))

    def _first_decode(self, case: wire.Message) -> bytes:
        folder, message = case.text(2), read_messages(case.text(3))[0]
        load = loader(folder)

        def work() -> None:
            program = self._programs[folder] = load()
            program.read(program.decode(message))

        return _timing(*self._clock.time(work))

    def _load(self, case: wire.Message) -> bytes:
        folder = case.text(2)
        if folder not in self._programs:
            self._programs[folder] = loader(folder)()
        self._cases[case.integer(1)] = Case(self._programs[folder], case.text(3), case.text(4))
        return b""

    def _verify(self, verify: wire.Message) -> bytes:
        return wire.chunk(3, evidence.gather(self._cases[verify.integer(1)]))

    def _time(self, time: wire.Message) -> bytes:
        case, operation = self._cases[time.integer(1)], time.integer(2)
        work = timing.batch(case, operation, time.integer(3))
        if time.integer(4):
            timing.batch(case, operation, 1)()
        return _timing(*self._clock.time(work))

    def _measure_memory(self, request: wire.Message) -> bytes:
        # Only one round in a run needs memray.
        from payloadbench_runner.memory import measure

        figures = enumerate(measure(self._cases[request.integer(1)]), start=1)
        return wire.chunk(
            5, b"".join(wire.double(field, each) for field, each in figures if each is not None)
        )


def _timing(ns: int, wall_ns: int) -> bytes:
    return wire.chunk(4, wire.double(1, ns) + wire.double(2, wall_ns))
