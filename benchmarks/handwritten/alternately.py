"""Sets an optional runtime's figures against another harness's, in alternate turns."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.accuracy import METRICS, PAYLOADS
from benchmarks.handwritten import disagreement
from benchmarks.handwritten.under_pyperf import SCHEMA
from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of

CODECS = ("json", "protobuf")


def compare(
    runtime_id: str,
    harness: str,
    theirs: Callable[[str, str], dict[str, float]],
    smoke: bool,
    codecs: tuple[str, str] = CODECS,
    pairs: int = 45,
) -> None:
    """`theirs` times a codec on a payload, and gives nanoseconds by metric."""
    runtime = RUNTIMES[runtime_id]
    ratios: disagreement.Ratios = defaultdict(list)
    with TemporaryDirectory() as folder:
        stage = Stage(Plan(runtime_id, cases_of(PAYLOADS, SCHEMA)), runtime, Path(folder))
        for codec in select_codecs(runtime, [f"{runtime_id}/{name}" for name in codecs]):
            list(stage.add(codec))
        for _ in range(1 if smoke else pairs):
            for name in CODECS:
                trials = [each for each in stage.trials if each.codec.format == name]
                with closing(Round(runtime, "quick", trials, Budget(600))) as ours:
                    list(ours.start())
                    list(ours.time())
                figures = {payload: theirs(name, payload) for payload in PAYLOADS}
                for trial, metric in product(trials, METRICS):
                    payload = trial.case.bundle.payload
                    ratio = trial.series[metric].samples[-1] / figures[payload][metric]
                    ratios[name, payload, metric].append(ratio)
    disagreement.report(harness, ratios)
