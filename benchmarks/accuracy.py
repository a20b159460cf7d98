"""Python's figures against hand-written loops under pyperf, run alternately.

A pair is one round of ours and one pyperf worker process for each codec and payload. pyperf reads
the wall clock, so this needs a quiet machine. Its small process also pays for page faults when it
encodes the large payload, which a runner, like a long-running server, does not.
"""

from collections import defaultdict
from itertools import product

from benchmarks.handwritten import disagreement, under_pyperf
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure, people

CODECS = ("json", "protobuf", "msgpack")
METRICS = ("decode_read", "build_encode")
PAYLOADS = {"200-B.json": people(1), "500-kB.json": people(2600)}
VALUE_NS = 15e6


def main(smoke: bool) -> None:
    cases = cases_of(PAYLOADS, under_pyperf.SCHEMA)
    ids = [f"python/{codec}" for codec in CODECS]
    ratios: disagreement.Ratios = defaultdict(list)
    with under_pyperf.workspace(PAYLOADS) as folder:
        for _ in range(1 if smoke else 60):
            ours = measure(RUNTIMES["python"], cases, profile="quick", codecs=ids, until=METRICS[0])
            for codec, payload in product(CODECS, PAYLOADS):
                figures = [ours.one(f"python/{codec}", m, payload=payload).value for m in METRICS]
                loops = max(2, round(VALUE_NS / max(figures)))
                options = ["--worker", f"--loops={loops}", "--warmups=1", "--values=3"]
                names = [f"{payload}:{metric}" for metric in METRICS]
                theirs = under_pyperf.run(folder, codec, names, options)
                for metric, name, figure in zip(METRICS, names, figures, strict=True):
                    ratios[codec, payload, metric].append(figure / theirs[name])
    disagreement.report("pyperf", ratios)
