"""How long kotlinx.serialization's codecs take to compile, for a new schema and for a known one."""

from dataclasses import replace

from benchmarks.rust_compiler import stage
from payloadbench_cli.setup import parts
from payloadbench_worker.conductor.plan import Plan
from tests.support.measuring import cases_of, people


def main(smoke: bool) -> None:
    parts.set_up(parts.optional_runtime("jvm"))
    codecs = ["jvm/kotlinx-json" if smoke else "jvm/kotlinx-*"]
    plan = Plan("jvm", cases_of({"a.json": people(1)}), codecs=codecs)
    new, _, compiled = stage(plan)
    known, _, _ = stage(replace(plan, compiled=compiled))
    print(
        f"{len(compiled)} programs in {new:.1f} s, with the compiler's start (target 30), "
        f"and {known:.2f} s when known"
    )
