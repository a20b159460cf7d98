"""Every limit at its default: how soon one more is refused, and whether the limit itself runs."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import httpx

from payloadbench.limits import Limits
from tests.limits import endless, uploads
from tests.support.api import post_run
from tests.support.stack import finished_run, running_stack

TARGET_SECONDS = 2
SMOKE = {
    "max_payload_bytes": 100_000,
    "max_request_bytes": 400_000,
    "max_values": 1_000,
    "max_schema_files": 10,
    "max_schema_bytes": 50_000,
    "max_waiting_runs": 5,
}
FIRST = {"a.json": '{"v0": 1}'}

# The arguments of `post_run`.
Request = dict[str, Any]


class Trial(NamedTuple):
    limit: str
    label: str
    # Makes the request that holds a given amount.
    request: Callable[[int], Request]
    # The largest runs take up to a minute each, so one input of each sort stands for the rest.
    run_at_limit: bool = True


def files(make: Callable[[str, int], tuple[Any, Any]], kind: str, amount: int) -> Request:
    payloads, schemas = make(kind, amount)
    return {"payloads": payloads, "schemas": schemas}


def zipped_schemas(language: str, count: int, size: int = 0) -> Request:
    archive = uploads.zipped(uploads.schema_files(language, count, size))
    return {"payloads": FIRST, "schemas": {"all.zip": archive}, "message": "T0"}


def loose_schemas(count: int, size: int = 0) -> Request:
    schemas = uploads.schema_files("proto", count, size)
    return {"payloads": FIRST, "schemas": schemas, "message": "T0"}


def payloads(count: int) -> dict[str, str]:
    return {f"{index}.json": json.dumps({"v": index}) for index in range(count)}


def padded_request(size: int) -> Request:
    """Five small documents, and as many spaces as bring the whole request to `size`."""
    small = {name: text.encode() for name, text in payloads(5).items()}
    echo = httpx.MockTransport(lambda request: httpx.Response(200, json=len(request.read())))
    with httpx.Client(transport=echo, base_url="http://localhost") as client:
        spaces = size - post_run(client, small).json()
    padded = {n: t + b" " * ((spaces + i) // 5) for i, (n, t) in enumerate(small.items())}
    return {"payloads": padded}


def sweep(*points: int) -> Request:
    return files(uploads.of_values, "json", 5) | {"sweep": ",".join(map(str, points))}


def trials() -> Iterator[Trial]:
    for packing in uploads.PACKINGS:
        request = partial(files, uploads.of_size, packing)
        yield Trial("max_payload_bytes", packing, request, packing in ("plain", "avro"))
    yield Trial("max_request_bytes", "five payloads", padded_request)
    for kind in uploads.KINDS:
        yield Trial("max_values", kind, partial(files, uploads.of_values, kind), kind == "json")
    for kind in uploads.RECORD_KINDS:
        request = partial(files, uploads.of_records, kind)
        yield Trial("max_values", f"{kind}, in small records", request, False)
    yield Trial("max_values", "by a sweep", lambda values: sweep(values - 2), False)
    for kind in uploads.KINDS:
        # Protobuf's own parser stops at 100 levels of a binary message.
        kind = "textproto" if kind == "protobuf" else kind
        yield Trial("max_depth", kind, partial(files, uploads.of_depth, kind))
    yield Trial("max_schema_files", "loose .proto", loose_schemas)
    yield Trial("max_schema_bytes", "loose .proto", partial(loose_schemas, 2))
    for language in uploads.LANGUAGES:
        yield Trial("max_schema_files", f"zipped .{language}", partial(zipped_schemas, language))
        yield Trial("max_schema_bytes", f"zipped .{language}", partial(zipped_schemas, language, 2))
    yield Trial("max_payloads", "loose", lambda count: {"payloads": payloads(count)})
    yield Trial(
        "max_payloads", "zipped", lambda n: {"payloads": {"all.zip": uploads.zipped(payloads(n))}}
    )
    yield Trial("max_sweep_points", "json", lambda count: sweep(*range(1, count + 1)))


def without_end() -> Iterator[tuple[str, dict[str, str], str]]:
    """A label, schemas, and words that the refusal must have."""
    for language in uploads.LANGUAGES:
        itself = {f"m.{language}": endless.REQUIRING_ITSELF[language]}
        yield f".{language} that requires itself", itself, "without end"
        yield f".{language} that doubles", endless.doubling(language, True), "without end"
    for kind, (schemas, cause) in endless.EXPANDING.items():
        yield f"{kind} that double", schemas, cause


def attempt(client: httpx.Client, request: Request) -> tuple[float, dict[str, Any]]:
    """The seconds from the request's first byte to the end, and the run or the API's refusal."""
    start = time.monotonic()
    reply = post_run(client, **request)
    if reply.status_code == 202:
        run = finished_run(client, reply.json()["id"])
    else:
        run = {"status": f"HTTP {reply.status_code}", "error": reply.json()}
    return time.monotonic() - start, run


def outcome(run: dict[str, Any]) -> str:
    if run["error"]:
        return f"{run['status']}: {run['error']['detail']}"
    skipped = "".join(f"; no {each['format']}: {each['reason']}" for each in run["skipped"])
    return f"{run['status']}, {len(run['sizes'])} sizes{skipped}"


def report_refusal(client: httpx.Client, label: str, request: Request, cause: str) -> bool:
    seconds, run = attempt(client, request)
    is_named = bool(run["error"]) and cause in run["error"]["detail"]
    is_met = is_named and seconds <= TARGET_SECONDS
    verdict = "" if is_met else "  MISSED" if is_named else f"  WRONG ({outcome(run)})"
    print(f"  {label:42}{seconds:7.2f} s{verdict}", flush=True)
    return is_met


def main(smoke: bool) -> None:
    lowered = SMOKE if smoke else {}
    limits = Limits(**lowered).model_dump()
    env = {f"PAYLOADBENCH_{name.upper()}": value for name, value in lowered.items()}
    met = []
    with running_stack(env=env) as stack:
        attempt(stack.client, {"payloads": FIRST})
        print(f"One over, from the upload's start to the refusal (target: {TARGET_SECONDS} s)")
        for limit, label, request, _ in trials():
            over, setting = request(limits[limit] + 1), f"PAYLOADBENCH_{limit.upper()} "
            met.append(report_refusal(stack.client, f"{limit}, {label}", over, setting))
        for label, schemas, cause in without_end():
            met.append(report_refusal(stack.client, label, {"schemas": schemas}, cause))
        print("At the limit, until the sizes are done (caps: 4 GiB and 900 s)")
        for limit, label, request, run_at_limit in trials():
            if run_at_limit:
                seconds, run = attempt(stack.client, request(limits[limit]))
                print(f"  {f'{limit}, {label}':42}{seconds:7.2f} s  {outcome(run)}", flush=True)
    with running_stack(env=env, worker=False) as stack:
        most, one = limits["max_waiting_runs"], {"payloads": FIRST}
        accepted = sum(post_run(stack.client, FIRST).status_code == 202 for _ in range(most))
        print(f"With no worker, {accepted} of {most} runs were accepted. One more:")
        met.append(report_refusal(stack.client, "max_waiting_runs", one, "MAX_WAITING_RUNS"))
    print(f"{sum(met)} of {len(met)} refusals named their cause within {TARGET_SECONDS} s.")
