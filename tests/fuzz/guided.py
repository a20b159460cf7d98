"""One process of coverage-guided fuzzing."""

import resource
import signal
import sys
import traceback
from pathlib import Path
from random import Random

from tests.fuzz.mutations import mutate

_HANG_SECONDS = 5
_MEMORY = 3 * 2**30
_LONGEST_INPUT = 8192


class Hang(BaseException):
    """Not an `Exception`, so that no reader can catch it."""


def fuzz(name, seconds, corpus, findings, executions):
    import atheris

    with atheris.instrument_imports(include=["payloadbench"]):
        from tests.fuzz.targets import TARGETS
    target = TARGETS[name]
    seeds = target.seeds()

    def run(data):
        executions.value += 1
        # Processor time, so that a busy machine is no finding.
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            target.check(data)
        except (Exception, Hang) as error:
            _record(findings, data, error)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def change(data, longest, seed):
        random = Random(seed)
        if random.random() < 0.5:
            return atheris.Mutate(data, longest)
        return mutate(data, random, seeds)[:longest]

    # As `prepare` sets it.
    sys.setrecursionlimit(10_000)
    signal.signal(signal.SIGVTALRM, _hang)
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    flags = {
        "max_total_time": seconds,
        "max_len": _LONGEST_INPUT,
        "timeout": 60,
        "verbosity": 0,
        "artifact_prefix": f"{findings}/",
    }
    arguments = [name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, run, custom_mutator=change)
    atheris.Fuzz()


def _hang(*_):
    raise Hang


def _record(findings, data, error):
    """Keeps the shortest input for each exception and place."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if "/payloadbench/" in frame.filename] or frames
    place = f"{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
    path = findings / f"{type(error).__name__}-{place}"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        report = "".join(traceback.format_exception(error, limit=-20))
        path.with_suffix(".txt").write_text(report, errors="backslashreplace")
