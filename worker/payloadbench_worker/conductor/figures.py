"""Turns trials' samples into measurements."""

from collections.abc import Iterator, Sequence

from payloadbench.results import METRIC_UNITS, Flag, Measurement
from payloadbench.statistics.fit import Fit, Fitted, fit
from payloadbench.statistics.steadiness import unsteadiness
from payloadbench.statistics.summary import summarise
from payloadbench_worker.conductor.events import Measured
from payloadbench_worker.conductor.trial import Trial

# A trial and one of its metrics.
Timing = tuple[Trial, str]


def fit_timings(trials: Sequence[Trial], *, first_decodes: bool = False) -> Fit[Timing]:
    """First decodes are taken before a round's batches, so they have a drift of their own."""
    return fit(
        {
            (trial, metric): series.samples
            for trial in trials
            for metric, series in trial.series.items()
            if METRIC_UNITS[metric] == "ns"
            and (metric == "first_decode") == first_decodes
            and min(series.samples, default=0) > 0
        }
    )


def publish(trials: Sequence[Trial], environment: str) -> Iterator[Measured]:
    fitted = fit_timings(trials).timings | fit_timings(trials, first_decodes=True).timings
    groups: dict[str, list[Measurement]] = {}
    for trial in trials:
        for metric in trial.series:
            measurement = _measurement(trial, metric, environment, fitted.get((trial, metric)))
            groups.setdefault(trial.case.group, []).append(measurement)
    for group, measurements in groups.items():
        yield Measured(group=group, measurements=measurements)


def _measurement(trial: Trial, metric: str, environment: str, timing: Fitted | None) -> Measurement:
    bundle, series = trial.case.bundle, trial.series[metric]
    summary = timing.summary if timing else summarise(series.samples)
    flags = [Flag(kind="lossy", text=loss) for loss in trial.losses]
    if timing:
        unsteady = unsteadiness(
            timing,
            cpu_share=series.clock_ns / series.wall_ns if series.wall_ns else None,
            warmed_up=series.warmed_up,
        )
        shortfall = Flag(kind="incomplete", text=trial.shortfall) if trial.shortfall else None
        flags += filter(None, (shortfall, unsteady))
    return Measurement(
        payload=bundle.payload,
        items=bundle.items,
        codec=trial.codec.id,
        format=bundle.format,
        environment=environment,
        metric=metric,
        unit=METRIC_UNITS[metric],
        value=summary.value,
        low=summary.low,
        high=summary.high,
        n=summary.n,
        estimator="fit" if timing else "median",
        fidelity="lossy" if bundle.lossy or trial.losses else "exact",
        changes=trial.changes,
        samples=list(series.samples),
        flags=flags,
    )
