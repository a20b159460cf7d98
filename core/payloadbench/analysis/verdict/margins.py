"""Verdicts that a timing's bias could turn. More rounds shrink noise, but never these."""

from collections.abc import Iterator

from payloadbench.analysis.focus import Focus
from payloadbench.analysis.verdict.decision import Decision

# How far one codec's time over another's may be off, by the benchmarks in docs/performance.md:
# against a runtime's usual harness, and also against messages that never repeat.
BY_THE_HARNESS = 0.20
WITH_REPETITION = 0.30
# A processor can learn the branches that a smaller sample takes.
LEARNABLE_BYTES = 100_000
# Whether encoding a large message pays for page faults depends on the rest of the process.
WITH_PAGE_FAULTS = 0.50
LARGE_MESSAGE_BYTES = 100_000


def about_a_narrow_margin(focus: Focus, metric: str, decision: Decision) -> Iterator[str]:
    """Only the timed part of a figure can be off, so a slow network makes a verdict safer."""
    if not focus.environment or focus.environment.kind != "worker":
        return
    size = focus.sizes.get(focus.selection.baseline_format)
    repeats = size is not None and size.bytes < LEARNABLE_BYTES and metric.startswith("decode")
    bias = WITH_REPETITION if repeats else BY_THE_HARNESS
    if size and size.bytes > size.messages * LARGE_MESSAGE_BYTES and metric.endswith("encode"):
        bias = WITH_PAGE_FAULTS
    for rung in reversed(decision.rungs):
        rival = rung.best.choice
        timed = focus.figure(metric, rival.codec, rival.format)
        if not timed or rung.pays_at is None or rival.codec == rung.before.choice.codec:
            continue
        turns_at = timed.value + rung.pays_at - rung.best.value
        if 1 / (1 + bias) < turns_at / timed.value < 1 + bias:
            yield (
                f"{rival.codec} is near the saving that pays for a switch, and another harness "
                "may put it on the other side. Confirm it in your own program."
            )
            if repeats:
                yield (
                    "A small sample is decoded again and again, which flatters some codecs more "
                    "than others. Upload a few thousand different messages to rule that out."
                )
            return
