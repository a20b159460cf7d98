"""Puts programs, messages and values on disk, where runners load them."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

from payloadbench.errors import PayloadbenchError, UnsupportedError
from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.compiled import (
    pack,
    program_key,
    schema_key,
    unpack,
    write_within,
)
from payloadbench_worker.conductor.events import Compiled, Dropped, Progress, TimedCode
from payloadbench_worker.conductor.plan import Case, Plan
from payloadbench_worker.conductor.process import frame
from payloadbench_worker.conductor.trial import Trial, dropped
from payloadbench_worker.runtimes.base import Codec, Program, Runtime

# No slow compiler starts after this much of the budget, or nothing would be left to time with.
_COMPILING_SHARE = 0.2


class _Installed(NamedTuple):
    folder: Path
    timed_code: str
    compiled: Compiled | None = None


class Stage:
    def __init__(
        self, plan: Plan, runtime: Runtime, folder: Path, budget: Budget | None = None
    ) -> None:
        self.trials: list[Trial] = []
        self._plan = plan
        self._runtime = runtime
        self._budget = budget
        self._paths = (folder / str(number) for number in count())
        self._ids = count(1)
        self._files: dict[tuple[int, str], str] = {}
        self._archives = dict(plan.compiled)
        # Generators are not written for threads. Only compilers run side by side.
        self._generating = threading.Lock()

    def add(self, *codecs: Codec) -> Iterator[Progress | TimedCode | Compiled | Dropped]:
        """Make a trial of each case that suits a codec."""
        compilers = ThreadPoolExecutor(self._runtime.compilers_at_once)
        try:
            begun = []
            for codec in codecs:
                for cases in self._groups(codec):
                    installed = compilers.submit(self._install, codec, cases[0], next(self._paths))
                    begun.append((codec, cases, installed))
            for codec, cases, installed in begun:
                if codec.slow_to_compile:
                    yield Progress(activity=f"Compiling {codec.id}", done=0)
                yield from self._finish(codec, cases, installed)
        finally:
            compilers.shutdown(cancel_futures=True)

    def _groups(self, codec: Codec) -> Iterable[list[Case]]:
        """Cases that share a program."""
        groups: dict[tuple[str, bool], list[Case]] = {}
        for case in self._plan.cases:
            if case.is_partial and (codec.compression or codec.transport):
                continue
            if codec.compression or codec.format == case.bundle.format:
                groups.setdefault((case.group, case.is_partial), []).append(case)
        return groups.values()

    def _finish(
        self, codec: Codec, cases: list[Case], installed: Future[_Installed]
    ) -> Iterator[TimedCode | Compiled | Dropped]:
        try:
            folder, code, compiled = installed.result()
            self.trials += [self._trial(codec, case, folder) for case in cases]
        # Whatever goes wrong in one codec's generator must not cost the others their results.
        except Exception as error:
            yield from (dropped(codec, case, _reason(codec, error)) for case in cases)
            return
        yield TimedCode(
            group=cases[0].group,
            codec=codec.id,
            format=codec.format,
            language=self._runtime.language,
            code=code,
            is_partial=cases[0].is_partial,
        )
        if compiled:
            yield compiled

    def _generate(self, codec: Codec, case: Case) -> Program:
        if codec.compression:
            level = getattr(self._plan.levels, codec.compression)
            return self._runtime.generate_compression(codec, level)
        return self._runtime.generate(codec, case.schema)

    def _install(self, codec: Codec, case: Case, folder: Path) -> _Installed:
        with self._generating:
            program = self._generate(codec, case)
        for name, content in program.files.items():
            write_within(folder, name, content)
        if not codec.slow_to_compile:
            self._runtime.compile(codec, folder)
            return _Installed(folder, program.timed_code)
        key = program_key(self._runtime, codec, program)
        if key in self._archives:
            unpack(self._archives[key], folder)
        elif self._budget and self._budget.left() < self._budget.seconds * (1 - _COMPILING_SHARE):
            raise UnsupportedError(
                "Compiling the other codecs took its share of the time budget. Their programs are "
                "kept, so another run gets further."
            )
        else:
            self._runtime.compile(codec, folder)
            self._archives[key] = pack(folder, program.files)
        schema = schema_key(self._runtime.id, case)
        compiled = Compiled(schema_key=schema, program_key=key, archive=self._archives[key])
        return _Installed(folder, program.timed_code, compiled)

    def _trial(self, codec: Codec, case: Case, program: Path) -> Trial:
        staged = pb.Case(
            id=next(self._ids),
            program=str(program),
            messages=self._file(case, "messages"),
            values="" if codec.compression else self._file(case, "values"),
        )
        return Trial(codec, case, staged)

    def _file(self, case: Case, part: str) -> str:
        key = (id(case.bundle), part)
        if key not in self._files:
            path = next(self._paths)
            if part == "values":
                path.write_bytes(self._runtime.stage_values(case.bundle.values))
            else:
                path.write_bytes(b"".join(map(frame, case.bundle.messages)))
            self._files[key] = str(path)
        return self._files[key]


def _reason(codec: Codec, error: Exception) -> str:
    if isinstance(error, PayloadbenchError):
        return error.detail
    return f"Code for {codec.id} could not be generated: {type(error).__name__}: {error}"
