"""Whether verdicts hold with a core busy: a codec against itself, and against itself slowed by 15%.

Each side of a comparison is a codec of its own to the conductor, with its own processes. Every
comparison is tested alone, without the Holm correction that would make a false verdict rarer.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from payloadbench.statistics.comparison import Comparison, compare
from tests.support.measuring import cases_of, measure, people
from tests.support.variants import Variants

CODECS = ("json", "orjson", "msgspec", "protobuf", "msgpack")
STEADY_METRICS = ("decode_read", "decode", "build_encode", "encode")
# Does each step a second time in `repeats` calls out of 20.
REPEATING = """
import itertools

def repeating(step):
    turns = itertools.cycle([turn * {repeats} % 20 < {repeats} for turn in range(20)])
    def repeat(argument):
        if next(turns):
            step(argument)
        return step(argument)
    return repeat

build, encode, decode, read = map(repeating, (build, encode, decode, read))
"""


@contextmanager
def busy_core() -> Iterator[None]:
    """Churns memory as preparing a run does, and ends when this process does."""
    churn = (
        "import json, os\n"
        "parent = os.getppid()\n"
        "while os.getppid() == parent:\n"
        "    json.loads(json.dumps([{'n': n} for n in range(100_000)]))"
    )
    with subprocess.Popen([sys.executable, "-c", churn]) as process:
        try:
            yield
        finally:
            process.kill()


def comparisons(
    names: tuple[str, ...], first: str, second: str, profile: str, metrics: tuple[str, ...]
) -> list[Comparison]:
    additions = {f"first/{name}": first for name in names}
    additions |= {f"second/{name}": second for name in names}
    outcome = measure(Variants(additions), cases_of({"a.json": people(50)}), profile=profile)
    assert not outcome.skipped, outcome.skipped
    return [
        compare(
            outcome.one(f"first/{name}", metric).samples,
            {name: outcome.one(f"second/{name}", metric).samples},
        )[name]
        for name in names
        for metric in metrics
    ]


def main(smoke: bool) -> None:
    names = CODECS[:1] if smoke else CODECS
    with busy_core():
        same = [
            comparison
            for _ in range(1 if smoke else 4)
            for comparison in comparisons(
                names, "", "", "standard", (*STEADY_METRICS, "first_decode")
            )
        ]
        errors = sorted(abs(each.ratio.value - 1) for each in same)
        print(
            f"A codec against itself: {sum(each.outcome != 'tie' for each in same)} of {len(same)} "
            f"called different (target: at most 2 of 100); "
            f"95th percentile error {errors[int(len(errors) * 0.95) - 1]:.1%}",
            flush=True,
        )
        plain, slower = REPEATING.format(repeats=0), REPEATING.format(repeats=3)
        slowed = comparisons(
            names, plain, slower, "standard" if smoke else "thorough", STEADY_METRICS
        )
    print(
        f"Slowed by 15%: caught in {sum(each.outcome == 'slower' for each in slowed)} of "
        f"{len(slowed)} (target: 19 of 20); "
        f"median slowdown measured {median(each.ratio.value for each in slowed) - 1:.1%}"
    )
