"""Each codec over its runtime's JSON, by our runners and by plain loops in the usual harness.

A pair is one `standard` round of ours, then a process of theirs for each codec, payload and metric.
Both sides read CPU time. Their codecs run at once on one core, where the kernel interleaves them
as the conductor does ours, so the machine's drift cancels from both ratios. Two runtimes are
measured at a time, on a core each. BENCH_RUNTIMES=go,ruby runs only those, and BENCH_SECONDS sets
how long all would take.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, product
from pathlib import Path

from benchmarks.handwritten import under_pyperf
from benchmarks.handwritten.harnesses import HARNESSES, Cell
from payloadbench.statistics.fit import fit
from payloadbench.statistics.summary import Summary
from payloadbench_cli.setup import parts
from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.events import Dropped
from payloadbench_worker.conductor.metrics import HEADLINES
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.base import Runtime
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support import debian
from tests.support.measuring import cases_of, people

PAYLOADS = {"200-B.json": people(1), "500-kB.json": people(2600)}
# Each runtime's share of the time, by core.
SHARES = ({"jvm": 0.85, "rust": 0.15}, {"python": 0.2, "node": 0.35, "go": 0.2, "ruby": 0.25})

# Nanoseconds in each pair, by codec, payload and metric.
Figures = dict[tuple[str, str, str], list[float]]


def our_round(runtime: Runtime, trials: list[Trial], number: int) -> None:
    with closing(Round(runtime, "standard", trials, Budget(3600))) as current:
        verifying = current.verify() if number == 1 else ()
        for event in (*current.start(), *verifying, *current.time()):
            assert not isinstance(event, Dropped), event


def alternate(name: str, folder: Path, seconds: float) -> tuple[Figures, Figures]:
    """Ours and theirs, for as many pairs as fit."""
    harness = HARNESSES[name](folder)
    deadline, runtime = time.monotonic() + seconds, RUNTIMES[name]
    stage = Stage(Plan(name, cases_of(PAYLOADS, under_pyperf.SCHEMA)), runtime, folder / "stage")
    list(stage.add(*select_codecs(runtime, [f"{name}/{codec}" for codec in harness.codecs])))
    series = {
        (trial.codec.id.partition("/")[2], trial.case.bundle.payload, metric): trial.series[metric]
        for trial, metric in product(stage.trials, HEADLINES)
    }
    theirs: Figures = defaultdict(list)
    for number in count(1):
        began = time.monotonic()
        our_round(runtime, stage.trials, number)
        share = sum(s.clock_ns for s in series.values()) / sum(s.wall_ns for s in series.values())
        for payload, metric in product(PAYLOADS, HEADLINES):
            keys = [(codec, payload, metric) for codec in harness.codecs]
            cells = [Cell(*key, series[key].samples[-1], share / len(keys)) for key in keys]
            for key, ns in zip(keys, harness.run_together(cells), strict=True):
                theirs[key].append(ns)
        if 2 * time.monotonic() - began > deadline:
            break
    return {key: each.samples for key, each in series.items()}, theirs


def disagreements(name: str, ours: Figures, theirs: Figures) -> Iterator[tuple[float, str]]:
    baseline, *codecs = dict.fromkeys(codec for codec, _, _ in theirs)
    for codec, payload, metric in product(codecs, PAYLOADS, HEADLINES):
        key, base = (codec, payload, metric), (baseline, payload, metric)
        our_ratios, their_ratios = (_over(side[key], side[base]) for side in (ours, theirs))
        apart = _mean(_over(our_ratios, their_ratios))
        alone = [f"{_mean(_over(ours[each], theirs[each])).value - 1:+.0%}" for each in (key, base)]
        interval = f"({apart.low - 1:+.0%} to {apart.high - 1:+.0%})" if apart.n > 1 else ""
        yield (
            apart.value - 1,
            f"{name + '/' + codec:18}{payload:12}{metric:13}{_mean(our_ratios).value:6.2f}"
            f"{_mean(their_ratios).value:7.2f}{apart.value - 1:+8.1%} "
            f"{interval:16}{apart.n:5}"
            f"{alone[0]:>7}{alone[1]:>6}",
        )


def _over(these: list[float], those: list[float]) -> list[float]:
    return [this / that for this, that in zip(these, those, strict=True)]


def _mean(ratios: list[float]) -> Summary:
    """Geometric, as the product's figures are."""
    return fit({"": ratios}).timings[""].summary


def on_core(core: int, seconds: dict[str, float]) -> list[tuple[float, str]]:
    # Holds for this thread, and for the processes that it starts.
    os.sched_setaffinity(0, {core})
    found: list[tuple[float, str]] = []
    for name in seconds:
        with under_pyperf.workspace(PAYLOADS) as folder:
            found += disagreements(name, *alternate(name, folder, seconds[name]))
    return found


def chosen_runtimes(usual: Iterable[str]) -> list[str]:
    """Sets them up."""
    names = os.environ.get("BENCH_RUNTIMES", ",".join(usual)).split(",")
    if "ruby" in names:
        debian.obtain_ruby()
    parts.set_up(*(parts.OPTIONAL_RUNTIMES[n] for n in names if n in parts.OPTIONAL_RUNTIMES))
    return names


def main(smoke: bool) -> None:
    names = chosen_runtimes(HARNESSES)
    seconds = 0 if smoke else float(os.environ.get("BENCH_SECONDS", "400"))
    lanes = [{n: seconds * each[n] for n in each if n in names} for each in SHARES]
    cores = sorted(os.sched_getaffinity(0))
    with ThreadPoolExecutor() as pool:
        cells = [cell for lane in pool.map(on_core, (cores[0], cores[-1]), lanes) for cell in lane]
    print(f"{'Time over JSON':43}  ours theirs   apart (95% interval)  pairs  codec  JSON")
    print(*(line for _, line in cells), sep="\n")
    within = [sum(abs(apart) <= limit for apart, _ in cells) for limit in (0.1, 0.15)]
    print(
        f"Of {len(cells)} ratios, {within[0]} are within 10% of the harness's (target: 25 in 28) "
        f"and {within[1]} within 15% (target: all).\n"
        "The last two columns set each of our two timings against the harness's."
    )
