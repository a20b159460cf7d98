"""How far the straight line behind a partial read's break-even is from measured times."""

import json

from payloadbench.analysis.wording import duration
from payloadbench.examples.world import state
from payloadbench_worker.conductor.partial import partial_cases
from payloadbench_worker.conductor.plan import Case
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import measure
from tests.support.prepared import prepare_files

CODECS = ["*/json", "*/flatbuffers", "python/protobuf", "node/protobufjs"]
# The line runs from the first choice to the whole message.
CHOICES = [
    ["tick", "weather.windSpeed"],
    ["entities[].id", "entities[].health"],
    ["entities[].name", "entities[].kind"],
    ["entities[].position", "entities[].velocity"],
    ["entities[].inventory", "entities[].position", "entities[].name"],
]


def main(smoke: bool) -> None:
    payloads = {"world.json": json.dumps(state(10 if smoke else 1_000))}
    cases, shares = [], {}
    for paths in CHOICES:
        prepared, group = prepare_files(payloads, read_paths=paths), ",".join(paths)
        whole = [Case(prepared.schemas[each.format], each, group) for each in prepared.bundles]
        cases += [*partial_cases(whole), *([] if cases else whole)]
        shares[group] = prepared.size("json").read_share
    (first, least), *others = shares.items()
    for runtime in ("python", "node"):
        outcome = measure(RUNTIMES[runtime], cases, profile="quick", codecs=CODECS)
        assert not outcome.skipped, outcome.skipped
        for full in outcome.all(metric="decode_read"):
            some = {g: outcome.one(full.codec, "decode_read_some", group=g).value for g in shares}
            slope = (full.value - some[first]) / (1 - least)
            errors = (
                f"{(some[first] + slope * (share - least)) / some[group] - 1:+.0%} at {share:.0%}"
                for group, share in others
            )
            ends = f"two fields {duration(some[first])}, all {duration(full.value)}"
            print(f"{full.codec}: {ends}. The line is off by {', '.join(errors)}", flush=True)
