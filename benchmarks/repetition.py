"""How much decoding one small message again and again flatters each codec, and what that changes.

Two payloads share their rounds. One has thousands of distinct orders. The other is as long, but has
only a few of them, of evenly spread sizes, each many times in a row. BENCH_RUNTIMES=go,ruby runs
only those.
"""

import json
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.accuracy import chosen_runtimes, our_round
from payloadbench.examples.orders import order
from payloadbench.examples.words import Words
from payloadbench.selection import usual_codec
from payloadbench_worker.conductor.figures import fit_timings
from payloadbench_worker.conductor.plan import Case, Plan, select_codecs
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of

FEW = 20
# Two codecs change places if each is this much quicker than the other once.
CLEAR = 1.05


def payloads(count: int) -> dict[str, str]:
    words, run = Words("orders"), count // FEW
    distinct = [json.dumps(order(words, number)) + "\n" for number in range(count)]
    few = sorted(distinct, key=len)[run // 2 :: run]
    repeated = [line * run for line in few]
    return {"repeated.jsonl": "".join(repeated), "distinct.jsonl": "".join(distinct)}


def times(name: str, cases: list[Case], rounds: int) -> tuple[dict[str, float], dict[str, float]]:
    """Nanoseconds to decode and read, by codec: repeated, and distinct."""
    runtime = RUNTIMES[name]
    with TemporaryDirectory() as folder:
        stage = Stage(Plan(name, cases), runtime, Path(folder))
        list(stage.add(*(codec for codec in select_codecs(runtime, []) if codec.format)))
        for trial in stage.trials:
            trial.wanted = ["decode_read"]
        for number in range(1, rounds + 1):
            our_round(runtime, stage.trials, number)
    found: dict[str, dict[str, float]] = {"repeated.jsonl": {}, "distinct.jsonl": {}}
    for (trial, _metric), timing in fit_timings(stage.trials).timings.items():
        found[trial.case.bundle.payload][trial.codec.id] = timing.summary.value
    return found["repeated.jsonl"], found["distinct.jsonl"]


def report(repeated: dict[str, float], distinct: dict[str, float]) -> Iterator[str]:
    slower = {codec: distinct[codec] / repeated[codec] for codec in repeated}
    baseline = usual_codec(slower, "json", None)
    assert baseline
    for codec in sorted(repeated, key=repeated.__getitem__):
        yield (
            f"{codec:28}{repeated[codec]:9,.0f}{distinct[codec]:10,.0f}{slower[codec] - 1:+9.0%}"
            f"{slower[codec] / slower[baseline] - 1:+11.0%}"
        )
    for one, other in permutations(repeated, 2):
        if repeated[one] * CLEAR < repeated[other] and distinct[other] * CLEAR < distinct[one]:
            yield f"  {one} falls behind {other}"


def main(smoke: bool) -> None:
    cases = [case.for_codecs() for case in cases_of(payloads(FEW if smoke else 3_000))]
    print(f"{'ns to decode and read':28} repeated  distinct   slower  over JSON")
    for name in chosen_runtimes(["python"] if smoke else RUNTIMES):
        print(*report(*times(name, cases, 1 if smoke else 4)), sep="\n", flush=True)
