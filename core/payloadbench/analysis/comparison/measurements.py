"""Time and memory side by side. Only figures that were measured together are judged."""

from collections import defaultdict

from payloadbench.analysis.comparison.types import MeasurementChange
from payloadbench.analysis.standing import Figure, Judged, judge_pairs, timing_method
from payloadbench.results import Environment, Measurement
from payloadbench.run import Run, Together

# Payload, sweep point, codec, format, metric, and the device if there is one.
_Key = tuple[str, int | None, str, str, str, str | None]


def measurement_changes(
    base: Run, head: Run, renamed: dict[str, str], together: Together | None
) -> list[MeasurementChange]:
    """`together` replaces what each run measured on its own. Devices' figures stay."""
    old = _by_key(base.measurements, base.environments, renamed)
    new = _by_key(head.measurements, head.environments, {})
    judged: dict[_Key, Judged] = {}
    if together:
        fresh_old = _by_key(together.measurements.get(base.id, []), [], renamed)
        fresh_new = _by_key(together.measurements.get(head.id, []), [], {})
        judged = _judge(fresh_old, fresh_new, together)
        old = {key: m for key, m in old.items() if key[5]} | fresh_old
        new = {key: m for key, m in new.items() if key[5]} | fresh_new
    changes = []
    for key, either in {**new, **old}.items():
        before, after, found = old.get(key), new.get(key), judged.get(key)
        changes.append(
            MeasurementChange(
                payload=key[0],
                items=either.items,
                codec=either.codec,
                format=either.format,
                metric=either.metric,
                unit=either.unit,
                base=before.value if before else None,
                head=after.value if after else None,
                base_environment=before.environment if before else None,
                head_environment=after.environment if after else None,
                ratio=found.ratio if found else None,
                low=found.low if found else None,
                high=found.high if found else None,
                standing=found.standing if found else None,
                finding=found.finding if found else None,
            )
        )
    return changes


def _by_key(
    measurements: list[Measurement], environments: list[Environment], renamed: dict[str, str]
) -> dict[_Key, Measurement]:
    """A device pairs with the other run's device of the same label, and never with a worker."""
    devices: dict[str, str] = {}
    for device in environments:
        if device.kind == "device":
            repeated = device.label in devices.values()
            devices[device.id] = device.id if repeated else device.label
    return {
        (
            renamed.get(m.payload, m.payload),
            m.items,
            m.codec,
            m.format,
            m.metric,
            devices.get(m.environment),
        ): m
        for m in measurements
    }


def _judge(
    old: dict[_Key, Measurement], new: dict[_Key, Measurement], together: Together
) -> dict[_Key, Judged]:
    families: dict[tuple[str, int | None, str, str], list[_Key]] = defaultdict(list)
    for key, after in new.items():
        if key in old and old[key].environment == after.environment:
            families[after.payload, after.items, after.metric, after.environment].append(key)
    judged: dict[_Key, Judged] = {}
    for keys in families.values():
        timed = new[keys[0]].unit == "ns"
        method = timing_method(together.profile, None) if timed else "counted"
        pairs = [(Figure.of(old[key]), Figure.of(new[key])) for key in keys]
        judged.update(zip(keys, judge_pairs(pairs, method), strict=True))
    return judged
