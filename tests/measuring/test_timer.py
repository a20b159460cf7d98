"""Which batches reach a sample, against a runner whose readings are scripted."""

from collections import defaultdict
from types import SimpleNamespace

import pytest

from payloadbench_worker.conductor import runner_pb2 as pb
from payloadbench_worker.conductor.timer import Timer
from payloadbench_worker.conductor.trial import Series
from payloadbench_worker.runtimes.base import Pace

PACE = Pace(warm_up=0.01, warm_up_cap=0.5, batch=0.005, timed=0.04, rewarm=0.02)
PASS_NS = 1_000


class ScriptedHost:
    generation = 1

    def __init__(self, says_compiling):
        self.says_compiling = says_compiling
        self.slow_batches = 0

    def start(self):
        pass

    def greeting(self):
        return pb.Greeting(clock_step_ns=1)

    def ask(self, trial, request):
        slow, self.slow_batches = self.slow_batches > 0, self.slow_batches - 1
        ns = request.time.passes * PASS_NS * (2 if slow else 1)
        return pb.Reply(timing=pb.Timing(ns=ns, wall_ns=ns, compiled=slow and self.says_compiling))


@pytest.mark.parametrize(
    ("slow_batches", "says_compiling", "expected"),
    [(2, False, PASS_NS), (30, True, PASS_NS), (10**9, True, 2 * PASS_NS)],
    ids=["briefly", "for as long as it compiles", "up to the cap"],
)
def test_code_that_was_thrown_away_is_warmed_up_again(slow_batches, says_compiling, expected):
    case = SimpleNamespace(bundle=SimpleNamespace(messages=[b""]))
    trial = SimpleNamespace(case=case, staged=SimpleNamespace(id=1), series=defaultdict(Series))
    host = ScriptedHost(says_compiling)
    timer = Timer(trial, "decode", pb.DECODE, host, PACE)
    timer.warm_up()
    host.slow_batches = slow_batches
    timer.rewarm()
    for _ in range(timer.batches):
        timer.run_batch()
    timer.record()
    assert trial.series["decode"].samples == [expected]
