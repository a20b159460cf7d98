"""Which timings share a process."""

from dataclasses import replace

import pytest

from tests.support.measuring import cases_of, measure, people
from tests.support.pace import hurry
from tests.support.variants import Variants

# Notes who timed how many people, and in which direction.
NOTING = """
import os, sys
def note(what, value):
    if not sys._getframe(2).f_code.co_filename.endswith("timing.py"): return value
    with open({path!r}, "a") as log:
        print(os.getpid(), what + str(len(value["people"])), file=log)
    return value
def read(value): note("read", value)
def build(value): return note("write", value)
"""


@pytest.mark.parametrize(
    ("apart", "expected"),
    [
        (0, {"read1 read2 read3 write1 write2 write3"}),
        (2, {"read1 read2", "write1 write2", "read3", "write3"}),
    ],
)
def test_a_pace_keeps_sizes_and_directions_apart(tmp_path, apart, expected):
    log = tmp_path / "log"
    runtime = hurry(Variants({"noting/json": NOTING.format(path=str(log))}))
    pace = replace(runtime.pace(None), apart=apart)
    runtime.pace = lambda codec: pace
    cases = cases_of({f"{count}.json": people(count) for count in (3, 1, 2)}, formats=["json"])
    outcome = measure(runtime, cases, profile="quick")
    work = {}
    for process, what in map(str.split, log.read_text().splitlines()):
        work.setdefault(process, set()).add(what)
    assert {" ".join(sorted(each)) for each in work.values()} == expected
    assert len(outcome.all(metric="build_encode")) == 3
