"""A codec that is wrong, slow or dead costs only its own results."""

import selectors
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from payloadbench_worker.conductor import budget, conduct, host, process
from payloadbench_worker.conductor.budget import too_slow
from payloadbench_worker.conductor.events import Compiled, Dropped
from payloadbench_worker.conductor.trial import Trial
from tests.support.measuring import cases_of, measure, people, verify
from tests.support.pace import hurry
from tests.support.variants import Variants

WRONG = {
    "lazy/json": ("def visit(value): leaf(value['people'][0]['id'])", "did not read"),
    "forgetful/json": ("def build(value): return {'people': value['people'][1:]}", "out of what"),
    "garbling/json": ("def encode(value): return b'{'", "cannot be decoded"),
    "raising/json": ("def decode(message): raise ValueError('no luck')", "ValueError: no luck"),
    "exiting/json": ("import os\ndef decode(message): os._exit(3)", "exit status 3"),
    "killed/json": ("import os\ndef decode(message): os.kill(os.getpid(), 9)", "Killed"),
    "unparsable/json": ("def (", "could not be generated: SyntaxError"),
    "idle/gzip": ("compress = decompress = bytes", "not gzip"),
    "short/gzip": ("def decompress(packed): return b''", "did not give back"),
}


def json_cases(payloads):
    return [case for case in cases_of(payloads) if case.bundle.format == "json"]


@pytest.fixture(scope="module")
def cases():
    return json_cases({"people.json": people(3)})


@pytest.fixture
def spend(tmp_path, monkeypatch):
    """Stops the conductor's clock. Gives the code by which a codec moves it on so many seconds."""
    ticks = tmp_path / "ticks"
    ticks.touch()
    readings = []

    def now():
        readings.append(ticks.stat().st_size)
        return readings[-1]

    class Selector(selectors.PollSelector):
        def select(self, timeout):
            # The conductor has just read the clock, to work out the timeout.
            deadline = readings[-1] + timeout
            while not (ready := super().select(0.01)) and ticks.stat().st_size < deadline:
                pass
            return ready

    for module in (budget, conduct, host, process):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=now))
    selecting = SimpleNamespace(PollSelector=Selector, EVENT_READ=selectors.EVENT_READ)
    monkeypatch.setattr(process, "selectors", selecting)
    return lambda seconds: f"open({str(ticks)!r}, 'ab', 0).write(bytes({seconds}))"


def test_wrong_codecs_are_refused_with_a_reason(cases):
    additions = {name: code for name, (code, _) in WRONG.items()}
    additions["noisy/json"] = "print('hello', flush=True)"
    outcome = measure(hurry(Variants(additions)), cases, profile="quick")
    reasons = {skipped.codec: skipped.reason for skipped in outcome.skipped}
    assert reasons.keys() == WRONG.keys()
    for name, (_, reason) in WRONG.items():
        assert reason in reasons[name]
    assert {each.codec for each in outcome.all()} == {"noisy/json"}
    assert outcome.one("noisy/json", "decode_read").n == 3


def test_a_codec_that_rounds_is_measured_and_marked():
    cases = json_cases({"ids.json": '{"secret_id": 9007199254740993, "n": 1}'})
    rounding = "def decode(message): return json.loads(message, parse_int=float)"
    outcome = measure(Variants({"rounding/json": rounding}), cases, until="decode_read")
    found = outcome.one("rounding/json", "decode_read")
    assert found.fidelity == "lossy"
    assert found.warnings == [
        "Lossy: the library rounded 1 value when reading, because it holds large integers as "
        "doubles."
    ]


def test_changes_made_when_writing_are_found(cases):
    shouting = "def encode(value): return json.dumps(value).replace('true', 'null').encode()"
    skips, losses = verify(Variants({"nulling/json": shouting}), cases)
    assert not skips
    assert "when writing" in losses["", "nulling/json"][0]


def test_a_crash_belongs_to_one_case():
    cases = json_cases({"small.json": people(1), "large.json": people(20)})
    # It verifies, and dies only after the other case has been warmed up.
    crash = (
        "import os, itertools\ncalls = itertools.count()\n"
        "def decode(message):\n"
        "    if len(message) > 1000 and next(calls) > 20: os._exit(1)\n"
        "    return json.loads(message)"
    )
    outcome = measure(Variants({"fragile/json": crash}), cases, profile="quick")
    assert [skipped.payload for skipped in outcome.skipped] == ["large.json"]
    assert outcome.one("fragile/json", "decode_read").payload == "small.json"
    assert outcome.one("fragile/json", "decode_read").n == 3


def test_a_runner_that_dies_once_loses_nothing(cases, tmp_path):
    marker = tmp_path / "died"
    dying = (
        "import os, itertools\ncalls = itertools.count()\n"
        "def decode(message):\n"
        f"    if next(calls) > 20 and not os.path.exists({str(marker)!r}):\n"
        f"        os.mkdir({str(marker)!r})\n"
        "        os.kill(os.getpid(), 9)\n"
        "    return json.loads(message)"
    )
    outcome = measure(Variants({"unlucky/json": dying}), cases, profile="quick")
    assert marker.exists()
    assert not outcome.skipped
    assert outcome.one("unlucky/json", "decode_read").n == 3


def test_timings_survive_a_failure_to_measure_memory(cases):
    runtime = Variants({"blind/json": "import sys\nsys.modules['memray'] = None"})
    outcome = measure(hurry(runtime), cases, profile="quick")
    assert outcome.skipped[0].reason.startswith("Memory was not measured")
    assert not outcome.all(unit="bytes")
    assert outcome.one("blind/json", "decode_read").n == 3


def test_a_hang_is_cut_short_and_not_charged_to_others(cases, spend):
    hang = f"import time\ndef decode(message): {spend(10)}; time.sleep(600)"
    runtime = hurry(Variants({"hanging/json": hang, "python/orjson": ""}))
    outcome = measure(runtime, cases, profile="quick", budget_seconds=20)
    [skipped] = outcome.skipped
    assert skipped.reason == "hanging/json gave no answer within 10 s."
    assert outcome.one("python/orjson", "decode_read").n == 3


def test_a_slow_codec_gets_fewer_rounds_and_says_so(cases, spend):
    # Each round's process loads it once.
    runtime = hurry(Variants({"slow/json": spend(9), "python/orjson": ""}))
    outcome = measure(runtime, cases, budget_seconds=30)
    found = outcome.one("slow/json", "build_encode")
    assert "Only 3 of 4 rounds fitted in the time budget." in found.warnings
    assert (found.n, outcome.one("python/orjson", "build_encode").n) == (3, 4)


def test_compiling_leaves_time_to_measure_and_the_next_run_gets_further(cases, spend):
    class Slow(Variants):
        def codecs(self):
            return [replace(codec, slow_to_compile=True) for codec in super().codecs()]

        def compile(self, codec, folder):
            exec(spend(30))
            super().compile(codec, folder)

    runtime = hurry(Slow({"first/json": "", "second/json": ""}))
    options = {"profile": "quick", "budget_seconds": 100}
    first = measure(runtime, cases, **options)
    assert {each.codec for each in first.all()} == {"first/json"}
    assert {each.codec for each in first.skipped if "Compiling" in each.reason} == {"second/json"}
    kept = {e.program_key: e.archive for e in first.events if isinstance(e, Compiled)}
    second = measure(runtime, cases, compiled=kept, **options)
    assert {each.codec for each in second.all()} == {"first/json", "second/json"}


def test_a_spent_budget_is_reported(cases):
    outcome = measure(Variants({"python/json": ""}), cases, budget_seconds=0)
    assert not outcome.all()
    assert "time budget" in outcome.skipped[0].reason


@pytest.mark.parametrize(
    ("seconds", "stopped"), [(200, []), (31, []), (28, [20]), (5, [2, 20]), (0, [1, 2, 20])]
)
def test_only_trials_that_cannot_afford_a_round_are_stopped(seconds, stopped):
    trials = [Trial(None, None, None, seconds=cost) for cost in (20, 1, 2)]
    assert [trial.seconds for trial in too_slow(trials, 3, seconds)] == stopped


def test_a_runner_that_cannot_start_is_reported(cases):
    class Missing(Variants):
        def command(self):
            return ["/nonexistent/runner"]

    outcome = measure(Missing({"python/json": ""}), cases)
    [event] = [event for event in outcome.events if isinstance(event, Dropped)]
    assert "could not be started" in event.skipped.reason


def test_stopping_early_leaves_no_runner(cases):
    before = set(psutil.Process().children())
    measure(Variants({"python/json": "", "python/orjson": ""}), cases, until="decode_read")
    assert set(psutil.Process().children()) <= before
