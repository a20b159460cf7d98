"""The check that a change of schema leaves readers whole."""

from collections.abc import Iterator

from payloadbench.analysis.gate.types import Check, Rules, Status
from payloadbench.evolution.summary import damage, judged, who
from payloadbench.evolution.types import Compatibility

EXAMPLES = 3


def that_matters(found: Compatibility | None, rules: Rules) -> Compatibility | None:
    """With only the directions that the rules ask about."""
    if found is None or rules.breaking == "off":
        return None
    if rules.readers in (None, "both") or not found.languages:
        return found
    return judged(
        [
            each.model_copy(
                update={"directions": [d for d in each.directions if d.readers == rules.readers]}
            )
            for each in found.languages
        ]
    )


def reader_checks(found: Compatibility, rules: Rules) -> Iterator[Check]:
    is_gated = rules.breaking == "fail"
    status: Status
    if found.status == "unchecked":
        subject, _, message = found.summary.rstrip(".").partition(" ")
        status = "error" if is_gated else "warn"
        yield Check(kind="breaking", status=status, subject=subject, message=message)
    for language in found.languages:
        for direction in language.directions:
            status = "pass" if direction.outcome == "fine" else "fail" if is_gated else "warn"
            subject, message = who(language, direction), damage(direction, EXAMPLES)
            yield Check(kind="breaking", status=status, subject=subject, message=message)
