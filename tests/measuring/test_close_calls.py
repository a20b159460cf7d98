"""Which timings get further rounds."""

from dataclasses import replace
from types import SimpleNamespace

from payloadbench_worker.conductor.close_calls import narrow
from payloadbench_worker.conductor.events import Started
from payloadbench_worker.conductor.figures import fit_timings
from payloadbench_worker.conductor.timer import Timer
from payloadbench_worker.conductor.trial import Trial
from payloadbench_worker.runtimes.python.runtime import PythonRuntime
from tests.support.measuring import cases_of, measure, people
from tests.support.pace import hurry

RUNTIME = PythonRuntime()
WOBBLE = (1.08, 0.92, 1.06, 0.94)


def wanted(decode_ns, baseline="json"):
    """Every other codec wobbles against the rest. Encoding is far apart for all."""
    codecs = {codec.id: codec for codec in RUNTIME.codecs()}
    case = SimpleNamespace(bundle=SimpleNamespace(payload="a", items=None))
    trials = [Trial(codecs[f"python/{name}"], case, None) for name in decode_ns]
    for index, (trial, ns) in enumerate(zip(trials, decode_ns.values(), strict=True)):
        trial.series["decode_read"].samples = [ns * each ** (index % 2) for each in WOBBLE]
        trial.series["build_encode"].samples = [9.0**index] * 4
    going = narrow(trials, fit_timings(trials), baseline)
    return {trial.codec.id.removeprefix("python/"): trial.wanted for trial in going}


def test_only_the_baseline_and_what_is_close_to_it_go_on():
    times = {"json": 100, "msgpack": 110, "protobuf": 900}
    assert wanted(times) == {"json": ["decode_read"], "msgpack": ["decode_read"]}
    assert wanted(times, baseline="protobuf") == {}


def test_the_best_format_goes_on_with_the_best_library_that_it_must_beat():
    assert set(wanted({"orjson": 100, "protobuf": 95, "json": 900})) == {"orjson", "protobuf"}


def test_a_run_times_a_close_call_until_it_is_decided(monkeypatch):
    """The runners are real. Their readings are replaced, so that no speed is asserted."""

    def record(timer):
        series = timer.trial.series[timer._metric]
        drift = 1 + len(series.samples) % 2
        close = timer.trial.codec.id == "python/msgpack" and timer._metric == "decode_read"
        own = 120 * WOBBLE[len(series.samples) % 4] if close else 900
        ns = drift * (100 if timer.trial.codec.id == "python/json" else own)
        series.add(ns, ns, calls=1)

    monkeypatch.setattr(Timer, "record", record)
    runtime = hurry(RUNTIME)
    pace = replace(runtime.pace(None), close_calls=600)
    runtime.pace = lambda codec: pace
    codecs = ["python/json", "python/msgpack"]
    outcome = measure(runtime, cases_of({"a.json": people(1)}), codecs=codecs)
    rounds = {(m.codec, m.metric): m.n for m in outcome.all(unit="ns") if m.n > 4}
    assert rounds == {(codec, "decode_read"): 12 for codec in codecs}
    *_, last = (event for event in outcome.events if isinstance(event, Started))
    assert "longer than the quickest" in last.environment.details["drift"]
