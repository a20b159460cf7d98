"""The five studies on Python and Node: how long each takes, and what it finds."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from payloadbench.examples import EXAMPLES
from tests.support.api import post
from tests.support.stack import Stack, running_stack

# Each at its default settings, then the variants that answer a further question.
RUNS = [(id_, each.variants[0].id) for id_, each in EXAMPLES.items() if id_.startswith("study-")]
FURTHER = [("study-5", "small"), ("study-3", "large"), ("study-4", "large")]
METRICS = (
    *("decode_read", "decode", "build_encode", "encode", "round_trip"),
    *("decompress_gzip", "memory_allocated"),
)


def report(stack: Stack, title: str, start: Callable[[], dict[str, Any]]) -> None:
    """Waits for the run, and prints its figures at the last sweep point."""
    began = time.monotonic()
    run = start()
    while run["status"] in ("queued", "running"):
        run = stack.client.get(f"/api/v1/runs/{run['id']}", params={"wait": 60}).json()
    print(f"{title}: {run['status']} in {time.monotonic() - began:.0f} s (target: 300 by default)")
    items = max((size["items"] or 0 for size in run["sizes"]), default=0) or None
    sizes = [size for size in run["sizes"] if size["items"] == items]
    cells = (f"{s['format']} {s['bytes']:,} ({s['compressed']['gzip']:,})" for s in sizes)
    print(f"  bytes (gzipped){f' at {items:,} items' if items else ''}: {', '.join(cells)}")
    rows = defaultdict(list)
    for found in run["measurements"]:
        if found["items"] == items and found["metric"] in METRICS:
            cell = f"{found['metric']} {found['value']:,.0f} {found['unit']}"
            rows[found["codec"], found["format"]].append(cell)
    for (codec, format_), figures in rows.items():
        print(f"  {codec} on {format_}: {', '.join(figures)}")
    for skipped in run["skipped"]:
        print(f"  skipped {skipped['codec'] or skipped['format']}: {skipped['reason']}")


def main(smoke: bool) -> None:
    with running_stack() as stack:
        for id_, variant in RUNS if smoke else RUNS + FURTHER:
            body = {"variant": variant} | ({"profile": "size"} if smoke else {})
            start = partial(post, stack.client, f"/examples/{id_}/runs", body)
            report(stack, f"{id_} ({variant})", start)
