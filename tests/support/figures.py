"""Runs made of chosen figures, so that a test knows what must be concluded from them."""

import random
from datetime import UTC, datetime

from payloadbench.results import METRIC_UNITS, Environment, Measurement, RunOptions, Size
from payloadbench.run import Run
from payloadbench.statistics.summary import summarise

PYTHON = Environment(id="py", kind="worker", label="CPython", runtime="python")
NODE = Environment(id="js", kind="worker", label="Node", runtime="node")
PHONE = Environment(id="phone", kind="device", label="A phone", runtime="browser")
_HOMES = {each.runtime: each for each in (PYTHON, NODE, PHONE)}
_FORMATS = {"orjson": "json", "moshi": "json", "protobufjs": "protobuf"}


def size(format_id, total, *, gzip=None, payload="a.json", lossy=False, messages=1, **rest):
    return Size(
        payload=payload,
        format=format_id,
        messages=messages,
        bytes=total,
        compressed={} if gzip is None else {"gzip": gzip},
        fidelity="lossy" if lossy else "exact",
        **rest,
    )


def figure(codec, value, metric="decode_read", *, rounds=6, noise=0.01, seed="", **rest):
    """Samples scatter by up to `noise` around `value`."""
    runtime, library = codec.split("/")
    chance = random.Random(f"{codec}{metric}{value}{seed}")
    samples = [value * (1 + chance.uniform(-noise, noise)) for _ in range(rounds)]
    summary = summarise(samples)
    usual = {"payload": "a.json", "format": _FORMATS.get(library, library), "samples": samples}
    return Measurement(
        **usual | rest,
        codec=codec,
        environment=_HOMES[runtime].id,
        metric=metric,
        unit=METRIC_UNITS[metric],
        value=value,
        low=summary.low,
        high=summary.high,
        n=rounds,
    )


def run_of(sizes, measurements=(), *, profile="standard", **rest):
    used = {measurement.environment for measurement in measurements}
    return Run(
        **{"id": "run", "url": "", "name": "orders", "status": "done"} | rest,
        created_at=datetime(2026, 1, 2, tzinfo=UTC),
        options=RunOptions(profile=profile),
        sizes=sizes,
        measurements=measurements,
        environments=[each for each in _HOMES.values() if each.id in used],
    )
