"""What a change of schema does to readers, as sections of a document."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.evolution.summary import example_of, label, who
from payloadbench.evolution.types import Compatibility, Direction
from payloadbench.exports.document import Section, Table

MOST_ROWS = 30


def readers_sections(found: Compatibility | None, suffix: str = "") -> Iterator[Section]:
    if found is None or not found.languages:
        return
    outcomes, rows, harmless, uncovered = [], [], [], []
    for language in found.languages:
        for direction in language.directions:
            name = who(language, direction)
            outcomes.append(f"{name}: {direction.outcome}. {_samples(direction)}")
            rows += [
                [
                    name,
                    finding.effect,
                    finding.path,
                    example_of(finding),
                    finding.cause,
                    f"{finding.messages:,} of {direction.samples:,}"
                    if finding.messages
                    else "none: a generated value",
                ]
                for finding in direction.findings[:MOST_ROWS]
            ]
            if rest := direction.findings[MOST_ROWS:]:
                rows.append([name, "", f"and {len(rest):,} more", "", "", ""])
        outcomes += language.notes
        harmless += [
            f"{remark.path} {remark.change}." + " Readers of JSON see it." * remark.json_sees
            for remark in sorted(language.remarks, key=lambda remark: not remark.json_sees)
        ]
        uncovered += [f"{name} ({label(language)})" for name in language.uncovered]
    header = ["Who", "Effect", "Field", "Example", "Cause", "Samples that show it"]
    table = Table(header, rows, len(header)) if rows else None
    yield Section(f"Old and new readers{suffix}", points=outcomes, table=table)
    if harmless:
        yield Section(f"Changes that keep the bytes{suffix}", points=_cut(harmless))
    if uncovered:
        title = f"Changed types that no benchmark covers{suffix}"
        yield Section(title, "They were not checked.", points=_cut(uncovered))


def _samples(direction: Direction) -> str:
    if not direction.samples:
        return "Tried with generated values only."
    samples = wording.count(direction.samples, "sample message")
    return f"Damaged: {direction.damaged:,} of {samples}. Also tried with generated values."


def _cut(points: list[str]) -> list[str]:
    rest = len(points) - MOST_ROWS
    return [*points[:MOST_ROWS], f"And {rest:,} more."] if rest > 0 else points
