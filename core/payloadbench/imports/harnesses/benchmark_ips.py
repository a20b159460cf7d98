"""What benchmark-ips writes with `x.json!`."""

from typing import Any

from payloadbench.imports.harness import NANOSECONDS, Found, Harness, lists
from payloadbench.imports.types import Machine

_ONE_FIGURE = "benchmark-ips keeps no samples, so this is one figure and gets no verdict."


def _read(content: Any) -> tuple[Machine, list[Found]]:
    return Machine(model="benchmark-ips", runtime="Ruby"), [
        Found(
            entry["name"],
            time_ns=[NANOSECONDS["s"] / entry["ips"]] if entry["ips"] else [],
            notes=[_ONE_FIGURE],
        )
        for entry in content
    ]


HARNESS = Harness(
    "benchmark-ips", "benchmark-ips", "ruby", lambda content: lists(content, "name", "ips"), _read
)
