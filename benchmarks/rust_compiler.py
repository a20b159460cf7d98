"""How long all of Rust's codecs take to compile, for a new schema and for a known one."""

import json
import os
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench_cli.setup import parts
from payloadbench_worker.conductor.events import Compiled, Dropped
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, people

_LEAVES = (1, "text", 1.5, True, ["a"])


def records(count: int, fields: int) -> str:
    """A document in which no two records have the same type."""
    return json.dumps(
        {
            f"part{part}": {f"f{part}x{n}": _LEAVES[n % len(_LEAVES)] for n in range(fields)}
            for part in range(count)
        }
    )


def stage(plan: Plan) -> tuple[float, float, dict[str, bytes]]:
    """Seconds on the wall clock, the compilers' CPU seconds, and what they made."""
    runtime, began, before = RUNTIMES[plan.runtime], time.monotonic(), sum(os.times()[2:4])
    with TemporaryDirectory() as folder:
        staged = Stage(plan, runtime, Path(folder))
        events = list(staged.add(*select_codecs(runtime, plan.codecs)))
    assert not [event for event in events if isinstance(event, Dropped)], events
    archives = {e.program_key: e.archive for e in events if isinstance(e, Compiled)}
    return time.monotonic() - began, sum(os.times()[2:4]) - before, archives


def main(smoke: bool) -> None:
    parts.set_up(parts.optional_runtime("rust"))
    payloads = {"3 types, 10 fields": people(1), "11 types, 110 fields": records(10, 10)}
    for name in list(payloads)[: 1 if smoke else None]:
        plan = Plan("rust", cases_of({"a.json": payloads[name]}), codecs=["rust/prost"] * smoke)
        new, cpu, compiled = stage(plan)
        known, _, _ = stage(replace(plan, compiled=compiled))
        print(
            f"{name}: {len(compiled)} programs in {new:.1f} s (target 30; {cpu:.1f} s of CPU), "
            f"and {known:.2f} s when known. They hold {sum(map(len, compiled.values())):,} bytes",
            flush=True,
        )
