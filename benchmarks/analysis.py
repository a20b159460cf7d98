"""How long a verdict takes on a very large run, and how quickly the CLI starts.

The run's figures are made up, since only their number matters here.
"""

import random
import subprocess
import time
from collections.abc import Callable
from statistics import median

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from payloadbench.exports.files import export_run
from payloadbench.results import FORMAT_LABELS, METRIC_UNITS
from payloadbench.run import Run
from tests.support.figures import figure, run_of, size
from tests.support.stack import PAYLOADBENCH


def large_run(codecs: int, points: int) -> Run:
    chance = random.Random(1)
    formats = list(FORMAT_LABELS)[:9]
    sweep = [2**power for power in range(points)]
    sizes = [
        size(name, chance.randrange(200, 900) * items, gzip=150 * items, items=items)
        for items in sweep
        for name in formats
    ]
    per_codec = [m for m in METRIC_UNITS if "compress" not in m and "request" not in m]
    owners = [(f"python/codec{n}", formats[n % 9], per_codec) for n in range(codecs)]
    owners += [("python/gzip", name, ["decompress_gzip"]) for name in formats]
    measurements = [
        figure(codec, chance.uniform(1e3, 9e3) * items, metric, format=name, items=items)
        for items in sweep
        for codec, name, metrics in owners
        for metric in metrics
    ]
    return run_of(sizes, measurements)


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    work()
    taken = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        taken.append(time.perf_counter() - started)
    return median(taken) * 1000


def main(smoke: bool) -> None:
    repeats = 1 if smoke else 15
    run = large_run(9, 2) if smoke else large_run(40, 10)
    question = Question(priority="end_to_end")
    print(f"A run of {len(run.measurements):,} measurements, median of {repeats}:")
    for label, work, target in (
        ("Analysis", lambda: analyse(run, question), "a filter follows within 200 ms in all"),
        ("HTML report", lambda: export_run(run, question, "html"), "no target"),
        (
            "payloadbench submit --help",
            lambda: subprocess.check_output([*PAYLOADBENCH, "submit", "--help"]),
            "target: 500 ms",
        ),
    ):
        print(f"  {label:28}{milliseconds(work, repeats):6.0f} ms   ({target})")
