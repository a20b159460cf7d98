import json
from statistics import median

import pytest

from payloadbench.errors import InputError
from payloadbench.imports.guessing import guess
from payloadbench.imports.preview import preview
from payloadbench.imports.reading import read_results
from payloadbench.imports.types import Benchmark
from tests.support.corpus import SHARED
from tests.support.figures import size

REAL = SHARED / "imports"
needs_real_files = pytest.mark.skipif(
    not REAL.is_dir(), reason="the real result files are not beside the repository"
)


def read(content):
    return read_results((content if isinstance(content, str) else json.dumps(content)).encode())


def medians(file):
    return {each.name: each.problem or median(each.time_ns) for each in file.benchmarks}


@needs_real_files
@pytest.mark.parametrize(
    ("path", "count", "first_ns", "first_bytes"),
    [
        ("androidx/emulator-micro-benchmarkData.json", 23, 1258.613, []),
        ("androidx/samsung-sm-g770f-micro-benchmarkData.json", 9, 1_347_546_666, []),
        ("benchmarkdotnet/fib-macos.json", 2, 24.4195, []),
        ("benchmarkdotnet/memory-ryzen.json", 2, 77.4181, [368]),
        ("go-bench/edge-cases.txt", 8, 325, []),
        ("go-bench/encode-json-gob.txt", 2, 1718, []),
        ("go-bench/fiber-benchmem.txt", 6, 247.6, [0]),
        ("google-benchmark/fib-macos.json", 2, 214.9898, []),
        ("jmh/caffeine-thrpt.json", 6, 1e9 / 152_495_706, []),
        ("jmh/helloworld-params.json", 1, 1e9 / 3_376_519_889, []),
        ("pytest-benchmark/fib-macos.json", 2, 22_300, []),
        ("pytest-benchmark/four.json", 4, 143.76, []),
    ],
)
def test_real_files_give_their_own_figures(path, count, first_ns, first_bytes):
    file = read_results((REAL / path).read_bytes())
    assert path.startswith(file.harness.id)
    assert [each.problem for each in file.benchmarks] == [None] * count
    assert median(file.benchmarks[0].time_ns) == pytest.approx(first_ns, rel=1e-5)
    assert file.benchmarks[0].allocated_bytes == first_bytes
    assert file.machine.emulator == ("emulator" in path)
    assert "Corgi" not in file.machine.model_dump_json()


@needs_real_files
@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("androidx/pixel4a-macro-benchmarkData.json", "timeToInitialDisplayMs but no timeNs"),
        ("benchmarkdotnet/null-namespace.json", "missing, zero or not a number"),
        ("jmh/latency.json", "unit s/op does not fit its mode thrpt"),
    ],
)
def test_real_files_with_nothing_usable_say_why(path, reason):
    with pytest.raises(InputError, match=reason):
        read_results((REAL / path).read_bytes())


def jmh(mode, unit, **rest):
    primary = {"score": 4, "scoreUnit": unit, "rawData": [[2, "NaN"], [4, 8]]}
    return {"benchmark": "a.b", "mode": mode, "primaryMetric": primary} | rest


def test_jmh_modes_become_time_for_one_call():
    allocation = {"·gc.alloc.rate.norm": {"score": 64, "scoreUnit": "B/op"}}
    file = read(
        [
            jmh("thrpt", "ops/ms", secondaryMetrics=allocation),
            jmh("avgt", "us/op"),
            jmh("ss", "ms/op", measurementBatchSize=1000),
        ]
    )
    assert medians(file) == {"a.b [thrpt]": 250_000, "a.b [avgt]": 4000, "a.b [ss]": 4000}
    assert file.benchmarks[0].allocated_bytes == [64]


def test_google_benchmark_leaves_aggregates_out_of_the_samples():
    def row(name, time, aggregate=None):
        kind = {"run_type": "aggregate", "aggregate_name": aggregate} if aggregate else {}
        return {"name": name, "run_name": name, "real_time": time, "time_unit": "us"} | kind

    rows = [row("a", 1), row("a", 3), row("a", 99, "mean"), row("a", float("nan"), "cv")]
    rows += [row("b", 7, "median"), row("c", 0) | {"error_occurred": True, "error_message": "no"}]
    file = read({"context": {"num_cpus": 2}, "benchmarks": rows})
    assert medians(file) == {"a": 2000, "b": 7000, "c": "It did not run: no"}


def test_xctest_takes_the_clock_of_each_device():
    def on(device, seconds):
        clock = "com.apple.dt.XCTMetric_Clock.time.monotonic"
        memory = "com.apple.dt.XCTMetric_Memory.physical_peak"
        metrics = [
            {"identifier": memory, "unitOfMeasurement": "kB", "measurements": [9000]},
            {"identifier": clock, "unitOfMeasurement": "s", "measurements": [seconds]},
        ]
        return {"device": {"deviceName": device}, "metrics": metrics}

    file = read([{"testIdentifier": "T/decode()", "testRuns": [on("A", 0.5), on("B", 0.25)]}])
    assert medians(file) == {"T/decode() [A]": 5e8, "T/decode() [B]": 2.5e8}
    assert [(each.model, each.allocated_bytes) for each in file.benchmarks] == [
        ("A", []),
        ("B", []),
    ]


def test_benchmark_ips_is_inverted():
    assert medians(read([{"name": "oj", "ips": 2500.0, "error": 40}])) == {"oj": 400_000}


def test_many_samples_keep_their_median():
    stats = {"rounds": 5000, "median": 0, "data": [n**3 / 1e9 for n in range(1, 5001)]}
    file = read({"machine_info": {}, "benchmarks": [{"name": "t", "stats": stats}]})
    assert len(file.benchmarks[0].time_ns) == 199
    assert medians(file) == {"t": pytest.approx((2500**3 + 2501**3) / 2)}


def test_go_keeps_packages_apart_in_text_events_and_utf_16():
    text = "pkg: a\r\nBenchmarkX-2 9 5 ns/op 1.5 MB/s\r\npkg: b\r\nBenchmarkX-2 9 7 ns/op\r\n"
    events = "\n".join(json.dumps({"Output": part}) for part in (text[:15], text[15:]))
    for content in (text.encode("utf-16"), events.encode()):
        assert medians(read_results(content)) == {"BenchmarkX [a]": 5, "BenchmarkX [b]": 7}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "The file is empty"),
        ('{"benchmarks": [', "starts as JSON, but is broken"),
        ("[" * 100_000, "starts as JSON, but is broken"),
        ('{"order": 1}', "Accepted are"),
        ('{"machine_info": {}, "benchmarks": [{"name": "a"}]}', "'stats' is missing"),
        ('[{"name": "a", "ips": "many"}]', "another type"),
        ('[{"name": "\\ud800", "ips": 1}]', "another type"),
        ('{"machine_info": {}, "benchmarks": []}', "no benchmarks"),
        ("BenchmarkA 1 1e308 ns/op\nBenchmarkA 1 1e308 ns/op", "not a number"),
        ("BenchmarkA-8   \t--- FAIL: BenchmarkA-8\nFAIL", "BenchmarkA: No time follows its name"),
        (
            '{"machine_info": {}, "benchmarks": [{"name": "a", "stats": {"data": "12"}}]}',
            "another type",
        ),
    ],
    ids=range(11),
)
def test_other_files_are_refused_with_the_cause(content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)


SIZES = [size(name, 9) for name in ("json", "protobuf", "flatbuffers", "cbor")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("app.JsonBenchmarks.moshiDecode", ("json", "x/moshi", "decode_read")),
        ("BenchmarkUnmarshalJSON-8", ("json", "x/json", "decode_read")),
        ("ParseBench.wireSerialize", ("protobuf", "x/wire", "build_encode")),
        ("jacksonJrParse", ("json", "x/jackson-jr", "decode_read")),
        ("kotlinxJsonDecode", ("json", "x/kotlinx-json", "decode_read")),
        ("kotlinxProtobufEncode", ("protobuf", "x/kotlinx-protobuf", "build_encode")),
        ("jacksonCborParse", ("cbor", "x/jackson-cbor", "decode_read")),
        ("decodeFlatBuffers", ("flatbuffers", "x/flatbuffers", "decode")),
        ("test_json_gzip_decompress", ("json", "x/gzip", "decompress_gzip")),
        ("fib_10", ("", "", "")),
    ],
)
def test_names_suggest_a_mapping(name, expected):
    mapping = guess(Benchmark(name=name), "x", SIZES)
    assert (mapping.format, mapping.codec, mapping.metric) == expected


def test_guesses_that_collide_are_not_offered():
    file = read("BenchmarkDecodeJSON/small 1 5 ns/op\nBenchmarkDecodeJSON/large 1 9 ns/op")
    assert [row.source for row in preview(file, SIZES, {}).rows] == ["none", "none"]
    two = [size("json", 9, payload="small.json"), size("json", 99, payload="large.json")]
    assert [row.mapping.payload for row in preview(file, two, {}).rows] == [s.payload for s in two]


def test_a_guessed_codec_fits_a_mapping():
    mapping = guess(Benchmark(name="a", parameters={"codec": "c" * 500}), "x", SIZES)
    assert mapping.codec == "x/" + "c" * 498
