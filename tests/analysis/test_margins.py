"""A verdict says when a timing's bias could turn it."""

import pytest

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from tests.support.figures import figure, run_of, size


def warnings(rival_ns, sample_bytes, metric="decode_read", runtime="python", **question):
    sizes = [size("json", sample_bytes), size("protobuf", sample_bytes)]
    timings = [
        figure(f"{runtime}/json", 100_000, metric),
        figure(f"{runtime}/protobuf", rival_ns, metric),
    ]
    asked = Question(**{"priority": "time"} | question)
    caveats = " ".join(analyse(run_of(sizes, timings), asked).verdict.caveats)
    return "protobuf is near the saving" in caveats, "few thousand different" in caveats


@pytest.mark.parametrize(
    ("rival_ns", "sample_bytes", "expected"),
    [
        (75_000, 500_000, (True, False)),
        (88_000, 500_000, (True, False)),
        (64_000, 500_000, (False, False)),
        (64_000, 300, (True, True)),
        (55_000, 300, (False, False)),
        (120_000, 300, (False, False)),
    ],
)
def test_only_a_saving_near_the_threshold_is_in_doubt(rival_ns, sample_bytes, expected):
    assert warnings(rival_ns, sample_bytes) == expected


def test_repetition_is_named_only_for_decoding():
    assert warnings(75_000, 300, "build_encode") == (True, False)


def test_encoding_a_large_message_has_the_widest_margin():
    assert warnings(56_000, 500_000, "build_encode") == (True, False)
    assert warnings(56_000, 300, "build_encode") == (False, False)


def test_memory_and_devices_have_other_limits():
    assert warnings(75_000, 300, "memory_retained", priority="memory") == (False, False)
    assert warnings(75_000, 300, runtime="browser") == (False, False)


def test_a_slow_network_leaves_no_doubt():
    assert warnings(75_000, 500_000, priority="end_to_end") == (False, False)
