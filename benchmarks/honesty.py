"""Whether verdicts hold with a core busy: a codec against itself, and against itself slowed by 15%.

Each run is a `standard` one, judged as the run's page judges it. It has a baseline, two twins of
it with processes of their own, a slowed twin, and other libraries.
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from payloadbench.analysis.standing import Figure, Judged, judge
from payloadbench_worker.conductor.metrics import HEADLINES
from tests.support.measuring import cases_of, measure, people
from tests.support.variants import Variants

CODECS = ("json", "orjson", "msgspec", "protobuf", "msgpack")
METRICS = (*HEADLINES, "decode", "encode", "first_decode")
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


def one_run(name: str) -> Iterator[tuple[str, str, int, Judged]]:
    """Each twin's role, metric, rounds and standing against the baseline."""
    plain, slower = REPEATING.format(repeats=0), REPEATING.format(repeats=3)
    roles = {"baseline": plain, "twin": plain, "triplet": plain, "slowed": slower}
    additions = {f"{role}/{name}": code for role, code in roles.items()}
    additions |= {f"other/{other}": "" for other in [c for c in CODECS if c != name][-2:]}
    baseline = f"baseline/{name}"
    outcome = measure(Variants(additions), cases_of({"a.json": people(50)}), baseline=baseline)
    assert not outcome.skipped, outcome.skipped
    for metric in METRICS:
        base, *family = (outcome.one(codec, metric) for codec in additions)
        judged = judge(Figure.of(base), [Figure.of(each) for each in family], "paired")
        for each, standing in zip(family, judged, strict=True):
            yield each.codec.partition("/")[0], metric, each.n, standing


def main(smoke: bool) -> None:
    began, names = time.monotonic(), CODECS[:1] if smoke else CODECS * 2
    with busy_core():
        found = [each for name in names for each in one_run(name)]
    same = [judged for role, _, _, judged in found if role in ("twin", "triplet")]
    errors = sorted(abs((each.ratio or 0) - 1) for each in same)
    print(
        f"A codec against itself: {sum(each.standing != 'tie' for each in same)} of {len(same)} "
        f"called different (target: at most 1 of 100); "
        f"95th percentile error {errors[int(len(errors) * 0.95) - 1]:.1%}"
    )
    slowed = [(n, j) for role, metric, n, j in found if role == "slowed" and metric in HEADLINES]
    findings = Counter(judged.finding for _, judged in slowed)
    print(
        f"Slowed by 15%: caught in {findings['worse']} of {len(slowed)} (target: 18 of 20), and "
        f"{findings['equivalent']} called equivalent (target: none); median slowdown measured "
        f"{median(judged.ratio or 0 for _, judged in slowed) - 1:.1%}, in a median of "
        f"{median(n for n, _ in slowed):g} rounds; "
        f"{(time.monotonic() - began) / len(names):.0f} s a run"
    )
