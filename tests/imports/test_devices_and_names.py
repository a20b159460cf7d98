import json

import pytest

from payloadbench.devices.checking import Target, check_push
from payloadbench.imports.preview import preview
from payloadbench.imports.pushes import to_pushes
from payloadbench.imports.reading import read_results
from payloadbench.imports.types import Import, Mapping, Row
from payloadbench_cli.client.importing import _apply
from tests.support.figures import size

MAPPING = Mapping(payload="p", format="json", codec="x/json", metric="decode_read")


def read(content):
    return read_results((content if isinstance(content, str) else json.dumps(content)).encode())


def stored(file, **said):
    """What each device's push becomes, when the user has said this of the machine."""
    rows = [Row(benchmark=each, mapping=MAPPING) for each in file.benchmarks]
    machine = file.machine.model_copy(update=said)
    pushes = to_pushes(Import(harness=file.harness.id, machine=machine, rows=rows))
    return [check_push(push, [Target("p", None, "json", "", False)]) for push, _ in pushes]


def xctest(*devices):
    clock = {"identifier": "com.apple.dt.XCTMetric_CPU.time", "unitOfMeasurement": "s"}
    runs = [{"device": each, "metrics": [clock | {"measurements": [1]}]} for each in devices]
    return read([{"testIdentifier": "T/decode()", "testRuns": runs}])


PHONE = {"deviceName": "iPhone 16"}
UNKNOWN = "iPhone 16 (device or simulator: unknown)"


@pytest.mark.parametrize(
    ("devices", "said", "labels"),
    [
        ([PHONE], {}, [UNKNOWN]),
        ([PHONE], {"emulator_known": True}, ["iPhone 16"]),
        ([PHONE], {"emulator": True}, ["iPhone 16 (emulator)"]),
        ([PHONE | {"platform": "iOS"}], {}, ["iPhone 16"]),
        ([{"deviceName": "Clone 2 of iPad"}], {}, ["Clone 2 of iPad (emulator)"]),
        ([PHONE | {"platform": "iOS Simulator"}, PHONE], {}, ["iPhone 16 (emulator)", UNKNOWN]),
        (
            [{"deviceName": "iPad Simulator"}, PHONE],
            {"emulator_known": True},
            ["iPad Simulator (emulator)", "iPhone 16"],
        ),
    ],
)
def test_an_xctest_device_is_unknown_unless_the_file_or_the_user_tells(devices, said, labels):
    assert [each.environment.label for each in stored(xctest(*devices), **said)] == labels


def test_figures_of_an_unknown_device_never_join_a_phone_s():
    (unknown,), (phone,) = stored(xctest(PHONE)), stored(xctest(PHONE), emulator_known=True)
    assert unknown.environment.details["Emulator"] == "unknown"
    assert unknown.environment.id != phone.environment.id


def androidx(name):
    entry = {"className": "B", "name": name, "metrics": {"timeNs": {"runs": [5]}}}
    return read({"context": {"build": {"model": "Pixel"}}, "benchmarks": [entry]})


@pytest.mark.parametrize(
    ("written", "name", "warnings"),
    [
        ("DEBUGGABLE_EMULATOR_ENG-BUILD_decode", "decode", ["Debuggable", "Eng build"]),
        ("UNLOCKED_LOW-BATTERY_decode_all", "decode_all", ["Unlocked clocks", "Low battery"]),
        ("UNSUSTAINED-ACTIVITY-MISSING_a", "a", ["No sustained performance mode"]),
        ("JSON_UNLOCKED_decode", "JSON_UNLOCKED_decode", []),
    ],
)
def test_androidx_prefixes_become_warnings_on_the_figures(written, name, warnings):
    file = androidx(written)
    (checked,) = stored(file)
    (figure,) = checked.measurements
    assert file.benchmarks[0].name == f"B.{name}"
    assert [(f.kind, f.text.partition(":")[0]) for f in figure.flags] == [
        ("skewed", warning) for warning in warnings
    ]
    assert checked.environment.label.endswith("(emulator)") == ("EMULATOR" in written)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("A-8 B/n-100-8", "A, B/n-100"),
        ("B/n-100-16 B/n-200-16", "B/n-100, B/n-200"),
        ("A B/n-100", "A, B/n-100"),
        ("B/n-100 B/n-200", "B/n-100, B/n-200"),
        ("A A-4 B/x B/x-4", "A (cpu=1), A (cpu=4), B/x (cpu=1), B/x (cpu=4)"),
    ],
)
def test_go_s_count_of_processors_is_no_part_of_a_name(written, names):
    file = read("".join(f"Benchmark{name}\t9\t5 ns/op\n" for name in written.split()))
    assert ", ".join(each.name.removeprefix("Benchmark") for each in file.benchmarks) == names


def test_go_s_count_of_processors_is_not_taken_for_a_sweep_point():
    sizes = [size("json", 9, items=8), size("json", 99, items=100)]
    (row,) = preview(read("BenchmarkDecodeJSON/100-8 9 5 ns/op"), sizes, {}).rows
    assert row.mapping.items == 100


def test_a_go_benchmark_may_print_in_mid_line():
    file = read(
        "BenchmarkA-8   \t2024/03/05 10:00:00 loaded 3 files\n"
        "Benchmark data is ready, about 7 ns/op\n"
        "    1000\t      2000 ns/op\t      96 B/op\n"
        "BenchmarkA-8   \t42 items loaded\n    1000\t      2200 ns/op\t      96 B/op\n"
        "BenchmarkA-8   \t--- FAIL: BenchmarkA-8\n"
        "ready...BenchmarkB-8   \tready...1000000000\t         0.5 ns/op\n"
        "BenchmarkC-8   \tpanic: no\nFAIL\tapp/Benchmarks\t0.1s\n"
    )
    a, b, c = file.benchmarks
    assert (a.name, a.time_ns, a.allocated_bytes) == ("BenchmarkA", [2000, 2200], [96, 96])
    assert a.notes == ["Runs that gave no time are left out: 1."]
    assert (b.name, b.time_ns) == ("BenchmarkB", [0.5])
    assert (c.name, c.problem[:24]) == ("BenchmarkC", "No time follows its name")


def test_a_name_with_its_suffix_or_prefix_still_finds_its_mapping():
    sizes = [size("json", 9, payload="p")]
    for file, written in [
        (read("BenchmarkX-8 9 5 ns/op"), "BenchmarkX-8"),
        (androidx("DEBUGGABLE_EMULATOR_x"), "B.DEBUGGABLE_x"),
    ]:
        (row,) = preview(file, sizes, {written: MAPPING}).rows
        assert (row.source, row.mapping) == ("remembered", MAPPING)
        assert _apply(f"{written} => messages=3", [row]) == [file.benchmarks[0].name]
