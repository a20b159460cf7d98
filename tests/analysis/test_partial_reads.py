"""What follows from the times of a partial read."""

import pytest

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from tests.support.figures import figure, run_of, size


def analysed(lazy, eager, **question):
    """Each codec has its times for a tenth of the values, and for all."""
    times = {"python/flatbuffers": lazy, "python/protobuf": eager, "python/json": (5000, 6000)}
    sizes = [size(codec.split("/")[1], 1000, read_share=0.1) for codec in times]
    figures = [
        figure(codec, value, metric)
        for codec, pair in times.items()
        for metric, value in zip(("decode_read_some", "decode_read"), pair, strict=True)
    ]
    return analyse(run_of(sizes, figures), Question(priority="time", **question))


def test_the_lead_ends_where_the_lines_cross():
    reads = analysed((100, 1000), (400, 700)).partial_reads
    assert reads.break_even == pytest.approx(0.55)
    assert reads.summary.startswith("The chosen fields hold 10% of the values. python/flatbuffers")
    assert reads.summary.endswith("python/protobuf overtakes at roughly 55%.")


@pytest.mark.parametrize(
    ("lazy", "words"),
    [
        ((100, 300), "still ahead with every value read"),
        ((100, 701), "draws level"),
        ((401, 4000), "no clear difference"),
        ((800, 4000), "Reading in place does not win"),
    ],
)
def test_lines_that_do_not_clearly_cross_have_no_break_even(lazy, words):
    reads = analysed(lazy, (400, 700)).partial_reads
    assert reads.break_even is None
    assert words in reads.summary


def test_the_verdict_is_on_the_chosen_fields_unless_all_are_asked_for():
    some = analysed((100, 1000), (400, 700)).verdict
    assert "FlatBuffers" in some.headline
    assert "the chosen fields" in some.headline
    assert "Protobuf" in analysed((100, 1000), (400, 700), metric="decode_read").verdict.headline
