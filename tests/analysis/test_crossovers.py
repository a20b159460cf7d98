from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from tests.support.figures import figure, run_of, size

POINTS = (1, 10, 1000)
SIZES = [size(name, 100 * items, items=items) for items in POINTS for name in ("json", "protobuf")]


def crossovers(sizes, figures=(), **run):
    return analyse(run_of(sizes, figures, **run), Question()).crossovers


def sweep(codec, values, **rest):
    return [figure(codec, v, items=items, **rest) for items, v in zip(POINTS, values, strict=True)]


def test_a_reversal_is_placed_between_its_points():
    figures = sweep("python/json", [10, 100, 20_000]) + sweep("python/protobuf", [50, 200, 10_000])
    (found,) = crossovers(SIZES, figures)
    assert (found.kind, found.items) == ("lead", 100)
    assert found.sentence == (
        "Decode and read: python/protobuf takes the lead from python/json "
        "between 10 and 1,000 items."
    )
    assert crossovers(SIZES, figures, profile="quick") == []


def test_lines_that_cross_within_the_noise_do_not_count():
    figures = sweep("python/json", [100, 100, 100], noise=0.3)
    figures += sweep("python/protobuf", [90, 110, 90], noise=0.3)
    assert crossovers(SIZES, figures) == []


def test_overtaking_the_baseline_counts_without_the_lead():
    figures = sweep("python/json", [10, 100, 20_000]) + sweep("python/protobuf", [50, 200, 10_000])
    (found,) = crossovers(SIZES, figures + sweep("python/orjson", [1, 10, 1000]))
    assert (found.kind, found.ahead_after) == ("baseline", "python/protobuf")


def test_several_payloads_compare_from_the_smallest():
    sizes = [
        size("json", 9000, payload="big"),
        size("flatbuffers", 5000, payload="big"),
        size("json", 20, payload="tiny"),
        size("flatbuffers", 48, payload="tiny"),
    ]
    (found,) = crossovers(sizes)
    assert found.sentence == "Size: JSON beats FlatBuffers on tiny, but loses to it on big."
