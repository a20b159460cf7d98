"""The findings in a sentence. It is made from what its reader may see, after redaction."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from payloadbench.analysis import wording
from payloadbench.evolution.types import Compatibility, Direction, Evolution, Finding
from payloadbench.model.paths import ROOT

BREAKS = "this change breaks readers."
_VERBS = {"misreads": "misread", "fails": "fail on", "loses": "lose"}


def judged(languages: Sequence[Evolution]) -> Compatibility:
    broken = [
        f"{who(each, direction)} {damage(direction, examples=1)}."
        for each in languages
        for direction in each.directions
        if direction.outcome != "fine"
    ]
    if broken:
        return Compatibility(status="breaks", summary=broken[0], languages=list(languages))
    summary = "The change is wire-compatible."
    seen = [f"{r.path} {r.change}" for each in languages for r in each.remarks if r.json_sees]
    if seen:
        summary += f" Readers of JSON do see it: {wording.listing(seen, 3)}."
    return Compatibility(status="compatible", summary=summary, languages=list(languages))


def if_changed(found: Compatibility) -> Compatibility | None:
    return None if found.status == "compatible" and not found.languages else found


def worst(found: Iterable[Compatibility | None]) -> Compatibility | None:
    """Of a split run's parts, the one that speaks for the run."""
    order = ("pending", "breaks", "unchecked", "compatible")
    return min(filter(None, found), key=lambda each: order.index(each.status), default=None)


def unchecked(reason: str) -> Compatibility:
    return Compatibility(status="unchecked", summary=f"Readers were not checked. {reason}")


def pending() -> Compatibility:
    return Compatibility(status="pending", summary="Readers are still being checked.")


def who(language: Evolution, direction: Direction) -> str:
    return f"{direction.readers.capitalize()} {label(language)} readers"


def label(language: Evolution) -> str:
    return "Thrift" if language.language == "thrift" else wording.format_label(language.language)


def damage(direction: Direction, examples: int) -> str:
    """As in "misread 2 fields and lose 1 (total: -500 is read as 999; …)"."""
    if direction.outcome == "fine":
        return f"read the {'new' if direction.readers == 'old' else 'old'} messages rightly"
    if not direction.findings:
        return f"{_VERBS[direction.outcome]} data"
    shown = [
        ": ".join(part for part in (finding.path, example_of(finding)) if part not in ("", ROOT))
        for finding in direction.findings[:examples]
    ]
    more = ["…"] * (len(direction.findings) > examples)
    return f"{wording.listing(list(_counts(direction.findings)))} ({'; '.join(shown + more)})"


def example_of(finding: Finding) -> str:
    return finding.sample or finding.example


def _counts(findings: list[Finding]) -> Iterator[str]:
    counts = Counter(finding.effect for finding in findings if finding.path != ROOT)
    for index, (effect, count) in enumerate(counts.items()):
        yield f"{_VERBS[effect]} {f'{count:,}' if index else wording.count(count, 'field')}"
    for finding in [each for each in findings if each.path == ROOT][:1]:
        yield f"{_VERBS[finding.effect]} whole messages"
