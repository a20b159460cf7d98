"""The Python runner against codecs whose cost is known by construction."""

import pytest

from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.measuring import cases_of, measure, verify
from tests.support.variants import Variants

# Each step burns a known amount of CPU time, however busy the machine is.
BURNING = """
import time

def burning(function, microseconds):
    def burn(argument):
        end = time.process_time_ns() + microseconds * 1000
        while time.process_time_ns() < end:
            pass
        return function(argument)
    return burn

decode, read = burning(decode, 1000), burning(read, 2000)
build, encode = burning(build, 3000), burning(encode, 4000)
burning(id, 30_000)(None)
"""
# Keeps one buffer, and makes and drops two more on the way.
ALLOCATING = """
def decode(message):
    return orjson.loads(message), bytearray(800_000)

def read(value):
    bytearray(400_000)
    bytearray(400_000)

def visit(value):
    leaf(value[0]["n"])
"""


@pytest.fixture(scope="module")
def cases():
    return cases_of({"three.jsonl": '{"n": 1}\n{"n": 2}\n{"n": 3}'})


def test_each_timing_covers_its_own_steps(cases):
    outcome = measure(Variants({"burning/orjson": BURNING}), cases, until="decode_read")
    milliseconds = {each.metric: each.value / 1e6 for each in outcome.all(unit="ns")}
    expected = {"decode": 1, "decode_read": 3, "encode": 4, "build_encode": 7, "first_decode": 33}
    assert milliseconds == pytest.approx(expected, rel=0.25)


def test_each_memory_figure_has_its_own_meaning(cases):
    outcome = measure(Variants({"allocating/orjson": ALLOCATING}), cases, until="memory_peak")
    figures = {each.metric: each.value for each in outcome.all(unit="bytes")}
    expected = {"memory_retained": 800_000, "memory_peak": 1_200_000, "memory_allocated": 1_600_000}
    assert figures == pytest.approx(expected, rel=0.01)


def test_small_objects_count_even_when_cpython_would_recycle_them(cases):
    floats = "def read(value):\n    [n / 3 for n in range(90)]"
    runtime = Variants({"floats/orjson": floats, "python/orjson": ""})
    outcome = measure(runtime, cases, until="memory_allocated")
    more, plain = (each.value for each in outcome.all(metric="memory_allocated"))
    assert more - plain >= 90 * 24


def test_decompressing_allocates_at_least_its_output():
    cases = cases_of({"text.json": '"' + "ab" * 400_000 + '"'})[:1]
    runtime = Variants(dict.fromkeys(("python/gzip", "python/zstd", "python/brotli"), ""))
    figures = measure(runtime, cases, until="memory_decompress").all(metric="memory_decompress")
    assert len(figures) == 3
    assert all(each.value >= 800_000 for each in figures)


@pytest.mark.slow
def test_nesting_at_the_limit_stops_only_the_library_that_has_a_lower_one():
    lists, records = "[" * 199 + "1" + "]" * 199, '{"k":' * 199 + "1" + "}" * 199
    cases = [*cases_of({"a.json": lists}, group="lists"), *cases_of({"a.json": records})]
    skips, losses = verify(RUNTIMES["python"], cases)
    assert {codec for _, codec in skips} == {"python/thriftpy2-binary"}
    assert all("maximum nesting depth" in reason for reason in skips.values())
    assert not losses


def test_only_libraries_that_round_an_integer_beyond_64_bits_are_lossy():
    cases = cases_of({"a.json": f'{{"n": {10**30 + 1}}}'})
    skips, losses = verify(RUNTIMES["python"], cases, ["python/json", "python/orjson"])
    assert (skips, list(losses)) == ({}, [("", "python/orjson")])
