"""Node's figures against hand-written loops under tinybench, run alternately.

A pair is one round of ours and one tinybench process for each codec. tinybench reads the wall
clock, so this needs a quiet machine.
"""

import json
import subprocess
from collections import defaultdict
from itertools import product

from benchmarks.accuracy import METRICS, PAYLOADS
from benchmarks.handwritten import disagreement, under_pyperf
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure

CODECS = ("json", "protobufjs", "msgpackr")
# Of warm-up, and again of timing, for each payload and metric.
MILLISECONDS = 150


def main(smoke: bool) -> None:
    cases = cases_of(PAYLOADS, under_pyperf.SCHEMA)
    ids = [f"node/{codec}" for codec in CODECS]
    ratios: disagreement.Ratios = defaultdict(list)
    with under_pyperf.workspace(PAYLOADS) as folder:
        for _ in range(1 if smoke else 30):
            ours = measure(RUNTIMES["node"], cases, profile="quick", codecs=ids, until=METRICS[0])
            for codec in CODECS:
                arguments = [
                    under_pyperf.HERE / "loops.mjs",
                    folder,
                    codec,
                    MILLISECONDS,
                    *PAYLOADS,
                ]
                theirs = json.loads(subprocess.check_output(["node", *map(str, arguments)]))
                for payload, metric in product(PAYLOADS, METRICS):
                    figure = ours.one(f"node/{codec}", metric, payload=payload).value
                    ratio = figure / theirs[f"{payload}:{metric}"]
                    ratios[codec, payload, metric].append(ratio)
    disagreement.report("tinybench", ratios)
