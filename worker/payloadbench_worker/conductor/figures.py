"""Turns trials' samples into measurements."""

from collections.abc import Iterator, Sequence
from statistics import median

from payloadbench.results import METRIC_UNITS, Flag, Measurement
from payloadbench.statistics.steadiness import unsteadiness
from payloadbench.statistics.summary import summarise
from payloadbench_worker.conductor.events import Measured
from payloadbench_worker.conductor.trial import Trial


def publish(trials: Sequence[Trial], environment: str) -> Iterator[Measured]:
    machine = _slowness(trials)
    groups: dict[str, list[Measurement]] = {}
    for trial in trials:
        for metric in trial.series:
            measurement = _measurement(trial, metric, environment, machine)
            groups.setdefault(trial.case.group, []).append(measurement)
    for group, measurements in groups.items():
        yield Measured(group=group, measurements=measurements)


def _measurement(trial: Trial, metric: str, environment: str, machine: list[float]) -> Measurement:
    bundle, series = trial.case.bundle, trial.series[metric]
    summary = summarise(series.samples)
    flags = [Flag(kind="lossy", text=loss) for loss in trial.losses]
    if METRIC_UNITS[metric] == "ns":
        unsteady = unsteadiness(
            series.samples,
            machine=machine,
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
        fidelity="lossy" if bundle.lossy or trial.losses else "exact",
        changes=trial.changes,
        samples=list(series.samples),
        flags=flags,
    )


def _slowness(trials: Sequence[Trial]) -> list[float]:
    """For each round, how its timings stood against their own medians."""
    rounds: dict[int, list[float]] = {}
    for trial in trials:
        for metric, series in trial.series.items():
            if METRIC_UNITS[metric] == "ns" and (usual := median(series.samples)):
                for index, sample in enumerate(series.samples):
                    rounds.setdefault(index, []).append(sample / usual)
    # A few timings alone would only explain themselves.
    return [median(ratios) for ratios in rounds.values() if len(ratios) >= 5]
