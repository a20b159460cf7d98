"""A pace for tests, which need every figure to be there and none to be steady."""

import copy

from payloadbench_worker.runtimes.base import Pace

_HURRIED = Pace(warm_up=0.0001, warm_up_cap=0.0005, batch=0.0003, timed=0.001, close_calls=0)


def hurry(runtime):
    """The same runtime, timing each operation for a millisecond."""
    hurried = copy.copy(runtime)
    hurried.pace = lambda codec: _HURRIED
    hurried.optimised = False
    return hurried
