import pytest

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from tests.support.figures import figure, run_of, size

SIZES = [size("json", 100_000, gzip=20_000), size("protobuf", 50_000, gzip=15_000)]
FIGURES = [
    figure("python/json", 2e6),
    figure("python/protobuf", 1e6),
    figure("python/gzip", 400e3, "decompress_gzip", format="json"),
    figure("python/gzip", 200e3, "decompress_gzip", format="protobuf"),
    figure("python/json", 300_000, "memory_allocated"),
    figure("python/protobuf", 120_000, "memory_allocated"),
    figure("python/gzip", 110_000, "memory_decompress", format="json"),
    figure("python/gzip", 60_000, "memory_decompress", format="protobuf"),
]


def answer(figures=FIGURES, sizes=SIZES, **question):
    return analyse(run_of(sizes, figures), Question(**question))


def test_the_parts_add_up_on_a_custom_network():
    best = answer(bandwidth_mbps=8, round_trip_ms=30).end_to_end.deliveries[0]
    assert (best.codec, best.compression) == ("python/protobuf", "gzip")
    parts = [best.round_trip_ns, best.transfer_ns, best.decompress_ns, best.decode_ns]
    assert parts == [30e6, 15e6, 200e3, 1e6]
    assert best.total_ns == 46.2e6


def test_memory_and_traffic_are_set_against_gzipped_json():
    best = answer().end_to_end.deliveries[0]
    assert best.client_memory_bytes == 15_000 + 60_000 + 120_000
    assert best.client_memory_saved == pytest.approx(1 - 195_000 / 430_000)
    assert best.traffic_saved == 0.25


def test_a_missing_part_is_never_taken_for_zero():
    no_memory = answer(FIGURES[:6]).end_to_end.deliveries[0]
    assert (no_memory.compression, no_memory.client_memory_bytes) == ("gzip", None)
    assert {d.compression for d in answer(FIGURES[:2]).end_to_end.deliveries} == {"none"}


def test_the_winner_changes_where_the_saved_transfer_equals_decompressing():
    slow, fast = answer().end_to_end.bands
    # 35,000 bytes take 0.2 ms at 1,400 Mbit/s.
    assert slow.to_mbps == fast.from_mbps == pytest.approx(1400)
    for mbps, band in ((1399, slow), (1401, fast)):
        winner = answer(bandwidth_mbps=mbps).end_to_end.deliveries[0]
        assert winner.compression == band.winner.compression
    assert (slow.winner.compression, fast.winner.compression) == ("gzip", "none")


def test_the_verdict_prefers_turning_on_gzip_to_a_new_format():
    found = answer([*FIGURES, figure("python/orjson", 1.5e6)], priority="end_to_end").verdict
    assert found.headline.startswith("Stay with JSON but turn on gzip:")
    assert answer(priority="end_to_end", compression="gzip").verdict.outcome == "keep"
    assert answer(priority="end_to_end", network="datacenter").verdict.pick.format == "protobuf"


def test_bytes_a_month_need_no_timings():
    sizes = [size("json", 1000, messages=4)]
    (traffic,) = answer([], sizes, messages_per_second=2).end_to_end.traffic
    assert traffic.bytes_per_month == 250 * 2 * 30 * 86_400


def test_a_devices_real_request_stands_beside_the_model():
    figures = [figure("browser/json", 2e6), figure("browser/json", 77e6, "request_to_model")]
    assert [d.measured_ns for d in answer(figures).end_to_end.deliveries] == [77e6]


def test_the_front_holds_only_exact_codecs_that_nothing_beats_on_both():
    sizes = [size("json", 100), size("avro", 40), size("cbor", 80), size("xml", 10, lossy=True)]
    times = {"json": 50, "orjson": 10, "avro": 60, "cbor": 70, "xml": 1}
    points = answer([figure(f"python/{name}", ns) for name, ns in times.items()], sizes).trade_offs
    assert [point.codec for point in points if point.best] == ["python/avro", "python/orjson"]
