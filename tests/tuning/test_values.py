"""What is advised for which values, and that none of them ever changes."""

import base64
import math
import random
import uuid
from datetime import date, datetime, timedelta

import pytest

from payloadbench.examples.parcels import scans
from payloadbench.formats.registry import FORMATS
from payloadbench.model.rendering import render
from payloadbench.prepare.events import Job
from payloadbench.tuning.recognising import Fit, recognise
from tests.support.prepared import prepare_files, prepare_job, uploads
from tests.support.tuning import SCHEMA_FORMATS, advised, lines


def moment(draw):
    return datetime(2026, 1, 1) + timedelta(milliseconds=draw.randrange(10**10))


# For each kind: how to draw a value, and values that are nearly of that kind.
KINDS = {
    "uuid": (
        lambda draw: str(uuid.UUID(int=draw.getrandbits(128))),
        ["6BA7B810-9DAD-11D1-80B4-00C04FD430C8", "6ba7b8109dad11d180b400c04fd430c8", ""],
    ),
    "hex": (lambda draw: draw.randbytes(20).hex(), ["ABCDEF01", "abcdef012", "0xab", "ab cd"]),
    "base64": (
        lambda draw: base64.b64encode(draw.randbytes(32)).decode(),
        ["QQ", "QR==", "a-b_", "QUJD\n", "é"],
    ),
    "timestamp": (
        lambda draw: moment(draw).isoformat(timespec="milliseconds") + "Z",
        [
            "2026-03-01T09:00:00.123+01:00",
            "2026-03-01T09:00:00.123+00:00",
            "2026-03-01T09:00:00.1234Z",
            "2026-03-01T09:00:00.12Z",
            "2026-03-01 09:00:00.123Z",
            "2016-12-31T23:59:60.000Z",
        ],
    ),
    "date": (lambda draw: str(moment(draw).date()), ["20260301", "2026-02-30", "2026-W09-7"]),
    "numeric_text": (
        lambda draw: str(draw.randrange(10**4, 10**7)),
        ["007", "+7", "-0", "1_000", "\u0667", " 7", "1e3", str(2**63)],
    ),
    "decimal": (lambda draw: draw.randrange(10**4) / 100, [19.999, -0.0, 1e300, 0.1 + 0.2]),
    "decimal text": (
        lambda draw: f"{draw.randrange(10**4) / 100:.2f}",
        ["19.999", "19.9", "019.99", "-0.00", "19,99"],
    ),
    "enum": (lambda draw: draw.choice(["open", "paid", "sent"]), ["Open", "", "7", "lost"]),
}


def column(kind, seed, count=60):
    draw = random.Random(seed)
    return [KINDS[kind][0](draw) for _ in range(count)]


def read_back(prepared, format_):
    """From the bytes alone, with the run's schema."""
    schema = prepared.schemas[format_]
    coder = FORMATS[format_].coder(schema)
    values = coder.decode(prepared.of(format_).bundle.messages)
    absent = {
        f.name: schema.model.default(f) for f in schema.model.record(schema.model.root).fields
    }
    return render(schema.model, [absent | value for value in values], coder)


def test_each_kind_is_found_and_restored_in_every_format():
    columns = {kind.replace("_", " ").title().replace(" ", ""): column(kind, 1) for kind in KINDS}
    documents = [
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    ]
    found = advised(documents)
    found.assert_kept()
    for format_ in SCHEMA_FORMATS:
        # A narrower number leaves a struct as many words as it had.
        kinds = {"Decimal": "decimal"} if format_ == "capnproto" else {}
        kinds |= found.kinds(format_)
        assert [kinds[name] for name in columns] == [kind.split()[0] for kind in KINDS]
        assert read_back(found.tuned, format_) == documents
    assert '"logicalType": "timestamp-millis"' in found.texts()["schema.avsc"]
    assert "struct Uuid" in found.texts()["schema.fbs"]


@pytest.mark.parametrize("kind", KINDS)
def test_one_odd_value_anywhere_rules_the_change_out(kind):
    for seed in range(40):
        draw = random.Random(seed)
        values = column(kind, seed, draw.randrange(40, 300))
        assert recognise(values).kind == kind.split()[0]
        values[draw.randrange(len(values))] = odd = KINDS[kind][1][seed % len(KINDS[kind][1])]
        miss = recognise(values)
        assert not isinstance(miss, Fit), (seed, odd)
        assert miss.kind == kind.split()[0]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 8))]
)
def test_an_odd_value_comes_back_as_written(seed):
    draw, columns = random.Random(seed), {}
    odds = {kind: odd[seed % len(odd)] for kind, (_, odd) in KINDS.items()}
    for kind, odd in (odds | {"integer": -(2**40), "float": 0.1}).items():
        values = column(kind, seed) if kind in KINDS else [draw.randrange(9) for _ in range(60)]
        values = [n + 2**-12 for n in values] if kind == "float" else values
        values[draw.randrange(60)] = odd
        columns[kind.replace("_", " ").title().replace(" ", "")] = values
    documents = [
        dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
    ]
    found = advised(documents)
    assert {miss.path for miss in found.advice.near_misses} >= set(columns) - {"Integer", "Float"}
    for format_ in SCHEMA_FORMATS:
        assert repr(read_back(found.tuned, format_)) == repr(documents)


@pytest.mark.parametrize(
    ("kind", "odd", "reason"),
    [
        ("uuid", 0, "upper-case letters"),
        ("timestamp", 0, "another offset"),
        ("numeric_text", 0, "a leading zero"),
        ("decimal", 0, "more than 2 decimal places"),
        ("enum", 3, "still growing: value 61 is new"),
    ],
)
def test_a_near_miss_says_what_ruled_it_out(kind, odd, reason):
    miss = recognise([*column(kind, 1), KINDS[kind][1][odd]])
    assert reason in miss.reason
    assert str(KINDS[kind][1][odd]) in miss.example
    assert str(KINDS[kind][1][odd]) not in miss.reason


@pytest.mark.parametrize(
    ("values", "form"),
    [
        (["2026-03-01T09:00:00.12Z", "2026-03-01T09:00:00Z"], "YYYY-MM-DDThh:mm:ss.FFFZ"),
        (["2026-03-01 09:00:00.120000", "1969-03-01 09:00:00"], "YYYY-MM-DD hh:mm:ss[.ffffff]"),
        (["2026-03-01T09:00:00-05:30"], "YYYY-MM-DDThh:mm:ss-05:30"),
        (["6BA7B810-9DAD-11D1-80B4-00C04FD430C8"], "upper"),
        (["0x00ff00ff", "0x1234abcd"], "0x-lower"),
        (["eyJ-bGciOiJIUzI1N_J9Qg"], "url-unpadded"),
        (["19.9", "20", "0.05"], "2-trimmed"),
        ([str(date(1, 1, 1))], "YYYY-MM-DD"),
    ],
)
def test_a_column_keeps_its_own_style(values, form):
    assert recognise(values).form.style == form


@pytest.mark.parametrize(
    "values",
    [
        ["deadbeef", "cafebabe"],
        ["/images/UE0AAAAACEKo6QAAAAZDSVRN"],
        ["getUserAccountSettings"],
        ["open", "paid"] * 4,
        [math.pi, math.nan, math.inf],
    ],
)
def test_chance_likeness_is_not_advised(values):
    assert not isinstance(recognise(values), Fit)


def test_a_tuned_schema_is_lossy_on_a_value_in_another_style():
    ids = column("uuid", 1, 3)
    texts = advised([{"id": each, "price": 1.25} for each in ids]).texts()
    later = {"data.jsonl": lines([{"id": ids[0].upper(), "price": 1.255}])}
    edited = prepare_job(Job(uploads(later), edits=uploads(texts)))
    # Uploaded alone, each language's schema passes the same on to the others.
    for prepared in (edited, *(prepare_files(later, {n: text}) for n, text in texts.items())):
        for format_ in SCHEMA_FORMATS:
            changes = {change.path: change.kind for change in prepared.size(format_).changes}
            assert changes == {"id": "changed", "price": "rounded"}


def test_values_in_lists_maps_and_shared_records_and_absent_ones():
    ids = column("uuid", 2, 240)
    documents = [
        {
            "from": {"id": ids.pop()},
            "to": {"id": ids.pop()},
            "seen": [ids.pop()],
            "maybe": ["2026-03-01", None],
            "labels": {f"k{n}": ids.pop()},
            **({"on": "1970-01-01"} if n % 2 else {}),
        }
        for n in range(60)
    ]
    found = advised(documents)
    found.assert_kept()
    for format_ in SCHEMA_FORMATS:
        assert set(found.kinds(format_)) == {"from.id", "seen[]", "maybe[]", "labels.*", "on"}
    assert {tuple(a.also) for a in found.advice.items if a.path == "from.id"} == {("to.id",)}
    assert found.texts(["to.id"]) == found.texts(["from.id"])


def test_messages_of_several_shapes_keep_their_union():
    documents = [
        {"type": f"t{n % 6}", "id": id_, **{f"{key}_{'abcdef'[n % 6]}": n for key in "vwxyz"}}
        for n, id_ in enumerate(column("uuid", 3))
    ]
    found = advised(documents)
    assert "oneof" in found.untuned.schema_text("protobuf")
    found.assert_kept()
    again = prepare_files({"a.jsonl": lines(documents)}, {"a.avsc": found.texts()["schema.avsc"]})
    assert again.size("avro").bytes == found.tuned.size("avro").bytes
    assert again.size("avro").fidelity == "exact"


def test_one_change_alone_saves_what_it_promised():
    found = advised(list(scans(300)))
    found.assert_kept()
    assert found.tuned.size("protobuf").bytes < 0.55 * found.untuned.size("protobuf").bytes
    alone = found.taking(["weightKilograms"])
    for each in found.advice.items:
        if each.path == "weightKilograms" and each.format not in ("flatbuffers", "capnproto"):
            saved = found.untuned.size(each.format).bytes - alone.size(each.format).bytes
            # Packing depends on the bytes beside it.
            assert each.saves == pytest.approx(saved, rel=0.05 * each.format.endswith("packed"))


def test_a_sweep_stays_exact_at_every_point():
    found = advised({"scans.json": lines([{"scans": list(scans(30))}])}, sweep=[5, 100])
    found.assert_kept()
    assert found.kinds()["scans[].scanId"] == "uuid"


def test_fields_that_say_nothing_are_pointed_out_and_kept():
    documents = [
        {"v": "a b", "id": f"u {n}", "user": {"id": f"u {n}"}, "x": None} for n in range(20)
    ]
    advice = advised(documents).advice
    assert [(each.path, each.kind) for each in advice.observations] == [
        ("user.id", "repeats"),
        ("v", "constant"),
        ("x", "never_set"),
    ]
    assert advice.items == []
