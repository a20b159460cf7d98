"""How long until `up` serves, the CLI answers, and a first run shows figures.

The cold start has an empty home and an empty cache, so it downloads the toolchain and builds the
pages. It leaves out the virtual environment, which `./run` makes first.
"""

import json
import random
import statistics
import subprocess
import time

from tests.support.stack import FINISHED, PAYLOADBENCH, Stack, running_stack, temporary_home


def main(smoke: bool) -> None:
    repeats = 1 if smoke else 5
    _report("payloadbench submit --help", [_cli_start() for _ in range(repeats)], 0.5)
    with temporary_home() as home:
        env = {} if smoke else {"PAYLOADBENCH_CACHE": home / "cache"}
        started = time.perf_counter()
        with running_stack(home=home, env=env, web=not smoke) as stack:
            first = "up, empty home, filled cache" if smoke else "up, empty home and cache"
            _report(first, [time.perf_counter() - started], 180)
            _report("up again", [_restart(stack) for _ in range(repeats)], 10)
            runs = [_first_figures(stack, seed) for seed in range(repeats)]
    _report("50 kB payload, all sizes", [sizes for sizes, _ in runs], 2)
    _report("50 kB payload, first timings", [timings for _, timings in runs], 10)


def _cli_start() -> float:
    started = time.perf_counter()
    subprocess.run([*PAYLOADBENCH, "submit", "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def _restart(stack: Stack) -> float:
    stack.up.stop()
    started = time.perf_counter()
    stack.start()
    return time.perf_counter() - started


def _first_figures(stack: Stack, seed: int) -> tuple[float, float]:
    """Seconds from the upload until the last size is there, and until the first timing is."""
    files = {"payload": ("orders.json", _orders(seed))}
    started = time.perf_counter()
    run = stack.client.post("/api/v1/runs", files=files).raise_for_status().json()
    address = f"/api/v1/runs/{run['id']}"
    sizes, sizes_at = 0, 0.0
    while not any(row["unit"] == "ns" for row in run["measurements"]):
        if run["status"] in FINISHED:
            raise RuntimeError(f"The run ended without timings: {run['error']}")
        time.sleep(0.1)
        run = stack.client.get(address).raise_for_status().json()
        if len(run["sizes"]) > sizes:
            sizes, sizes_at = len(run["sizes"]), time.perf_counter() - started
    timings_at = time.perf_counter() - started
    stack.client.post(f"{address}/cancel")
    time.sleep(2)  # Lets the cancelled runners end before the next upload.
    return sizes_at, timings_at


def _orders(seed: int) -> bytes:
    """Orders of a shop, a little over 50 kB of them."""
    chance = random.Random(seed)
    orders: list[object] = []
    while len(text := json.dumps({"orders": orders}, separators=(",", ":"))) < 50_000:
        lines = [
            {"sku": f"SKU-{chance.randrange(10**5)}", "price": chance.randrange(10**4) / 100}
            for _ in range(chance.randint(1, 5))
        ]
        orders.append(
            {
                "id": chance.randrange(10**9),
                "customer": {"name": f"Customer {chance.randrange(999)}", "new": len(lines) > 3},
                "status": chance.choice(["open", "paid", "shipped"]),
                "lines": lines,
            }
        )
    return text.encode()


def _report(what: str, seconds: list[float], target: float) -> None:
    verdict = "met" if max(seconds) <= target else "MISSED"
    print(
        f"{what:32} median {statistics.median(seconds):6.2f} s, worst of {len(seconds)} "
        f"{max(seconds):6.2f} s   target {target:g} s: {verdict}",
        flush=True,
    )
