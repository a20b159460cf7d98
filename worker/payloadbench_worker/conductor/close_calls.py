"""Which timings are worth more rounds: those that a verdict needs and cannot yet tell apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from payloadbench.selection import usual_codec
from payloadbench.statistics.comparison import compare
from payloadbench.statistics.fit import Fit
from payloadbench_worker.conductor.figures import Timing
from payloadbench_worker.conductor.metrics import HEADLINES, PARTIAL
from payloadbench_worker.conductor.trial import Trial

_DECIDING = [*HEADLINES, *PARTIAL]


def narrow(trials: Sequence[Trial], fitted: Fit[Timing], baseline: str) -> list[Trial]:
    """Sets what each trial still wants, and gives those that want anything.

    `baseline` is a format or a codec. A timing that has sat a round out never comes back.
    """
    families: dict[tuple[str, int | None, str], list[Timing]] = defaultdict(list)
    for trial, metric in fitted.timings:
        if metric in _DECIDING:
            bundle = trial.case.bundle
            families[bundle.payload, bundle.items, metric].append((trial, metric))
    going = {(t, metric) for t in trials for metric in t.wanted or _DECIDING}
    wanted = {
        timing
        for family in families.values()
        for pair in _undecided(family, fitted, baseline)
        if going.issuperset(pair)
        for timing in pair
    }
    for trial in trials:
        trial.wanted = [metric for metric in _DECIDING if (trial, metric) in wanted]
    return [trial for trial in trials if trial.wanted]


def _undecided(
    family: list[Timing], fitted: Fit[Timing], baseline: str
) -> Iterator[tuple[Timing, Timing]]:
    """Each codec against the baseline, and the best other format against the best library."""
    ranked = sorted(family, key=lambda timing: fitted.timings[timing].summary.value)
    format_id = next((t.codec.format for t, _ in family if t.codec.id == baseline), baseline)
    own = {timing[0].codec.id: timing for timing in ranked if timing[0].codec.format == format_id}
    others = [timing for timing in ranked if timing not in own.values()]
    usual = usual_codec(own, format_id or "", baseline)
    best = next(iter(own.values()), ranked[0])
    reference = own[usual] if usual else best
    for against, rivals in ((reference, ranked), (best, others[:1])):
        values = {timing: fitted.timings[timing].summary.value for timing in family}
        samples = {(t, metric): t.series[metric].samples for t, metric in family}
        found = compare(
            samples[against],
            {rival: samples[rival] for rival in rivals if rival != against},
            ratios={rival: values[rival] / values[against] for rival in rivals},
        )
        yield from ((against, rival) for rival in found if not found[rival].is_settled)
