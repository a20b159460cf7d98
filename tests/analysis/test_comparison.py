from datetime import UTC, datetime

import pytest

from payloadbench.analysis.comparison.compare import compare
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.gate.decide import Baseline, gate
from payloadbench.analysis.gate.types import Rules
from payloadbench.results import Change, FieldBytes
from payloadbench.run import Breakdown, SchemaFiles, SchemaInfo, Together
from tests.support.figures import figure, run_of, size

UPLOADED = [SchemaInfo(format="protobuf", origin="uploaded", root="Order")]


def side(fields, *, payload="a.json", messages=1, json=1000, figures=(), changes=(), **run):
    rows = [FieldBytes(path=path, key_bytes=1, value_bytes=n - 1) for path, n in fields.items()]
    shared = {"payload": payload, "messages": messages}
    total = sum(fields.values())
    sizes = [
        size("json", json, **shared),
        size("protobuf", total, gzip=50, lossy=bool(changes), changes=changes, **shared),
    ]
    breakdown = Breakdown(payload=payload, items=None, format="protobuf", fields=rows)
    return Side(run_of(sizes, figures, schemas=UPLOADED, **run), [breakdown])


def together(base, head, **rest):
    return Together(
        **{"status": "done", "profile": "standard"} | rest,
        id="both",
        created_at=datetime.now(UTC),
        measurements={"base": base, "head": head},
    )


def gated(head, base, joint=None, **rules):
    return gate(head, Baseline(base, "The note."), Rules(**rules), joint)


BASE = side({"id": 10, "items[].sku": 90}, id="base")


def test_the_fields_account_for_the_whole_change():
    head = side({"id": 8, "items[].sku": 90} | {f"new{n}": 2 + n for n in range(40)})
    changed = compare(BASE, head).sizes[1]
    assert sum(field.head - field.base for field in changed.fields) == changed.head - changed.base
    assert (changed.fields[0].path, changed.fields[-1].path) == ("new39", "(other fields)")


def test_single_payloads_pair_whatever_their_names_and_others_by_name():
    renamed = compare(BASE, side({"id": 10}, payload="b.json")).sizes[1]
    assert (renamed.payload, renamed.base, renamed.head) == ("b.json", 100, 10)
    two = Side(run_of([size("json", 5, payload="b.json"), size("json", 7)]))
    rows = {(s.payload, s.format): (s.base, s.head) for s in compare(BASE, two).sizes}
    assert rows == {
        ("a.json", "json"): (1000, 7),
        ("b.json", "json"): (None, 5),
        ("a.json", "protobuf"): (100, None),
    }


def test_the_schema_diff_follows_a_renamed_file():
    base, head = (
        Side(BASE.run, schemas={"protobuf": SchemaFiles(files=files, root=None, origin="uploaded")})
        for files in ({"v1.proto": "a\nb\n"}, {"v2.proto": "a\nc\n"})
    )
    (change,) = compare(base, head).schemas
    assert change.diff.splitlines()[-3:] == [" a", "-b", "+c"]


def test_timings_get_a_verdict_only_once_measured_together():
    base = side({"id": 9}, id="base", figures=[figure("python/protobuf", 100)])
    head = side({"id": 9}, id="head", figures=[figure("python/protobuf", 900)])
    (apart,) = compare(base, head).measurements
    assert (apart.base, apart.head, apart.ratio, apart.standing) == (100, 900, None, None)
    joint = together([figure("python/protobuf", 200)], [figure("python/protobuf", 300)])
    (judged,) = compare(base, head, joint).measurements
    assert (judged.base, judged.head, judged.standing) == (200, 300, "worse")
    assert judged.low < 1.5 < judged.high


@pytest.mark.parametrize(("sku", "status"), [(80, "pass"), (95, "pass"), (96, "fail")])
def test_growth_fails_just_over_the_limit(sku, status):
    assert gated(side({"id": 10, "items[].sku": sku}), BASE).status == status


def test_a_failure_names_the_fields_that_grew():
    assert gated(side({"id": 9, "items[].sku": 91, "note": 30}), BASE).summary == (
        "Failed: a.json as Protobuf grew 30% from 100 to 130 B, over the limit of 5%; "
        "what grew: note (new, +30 B) and items[].sku (+1 B)."
    )


def test_only_the_shipped_format_is_gated_unless_others_are_named():
    head = side({"id": 10, "items[].sku": 90}, json=2000)
    assert gated(head, BASE).status == "pass"
    assert gated(head, BASE, formats=["json"]).status == "fail"
    assert gated(head, BASE, formats=["protobuf", "avro"]).status == "error"


def test_more_messages_of_the_same_size_are_not_growth():
    assert gated(side({"id": 30, "items[].sku": 270}, messages=3), BASE).status == "pass"


def test_a_budget_holds_without_growth_and_without_a_baseline():
    assert gated(BASE, BASE, budgets={"protobuf": 100}).status == "pass"
    assert gated(BASE, BASE, budgets={"protobuf": 99}).status == "fail"
    assert gated(BASE, None, budgets={"protobuf": 99}).status == "fail"
    assert gated(BASE, BASE, budgets={"protobuf": 60}, compression="gzip").status == "pass"


def test_turning_lossy_fails_but_staying_lossy_does_not():
    lossy = side({"id": 10}, changes=[Change(path="coupon", kind="dropped", count=1)])
    assert (
        gated(lossy, BASE).summary == "Failed: a.json as Protobuf turned lossy: coupon is dropped."
    )
    assert gated(lossy, lossy).status == "pass"


def test_a_missing_baseline_never_passes_in_silence():
    assert gated(BASE, None).status == "error"
    allowed = gated(BASE, None, allow_missing_baseline=True)
    assert allowed.status == "pass"
    assert "growth was not checked" in allowed.summary
    unrelated = Side(run_of([size("protobuf", 5, payload=name) for name in "xy"]))
    assert gated(BASE, unrelated).status == "error"


def test_unfinished_runs_are_never_passed():
    assert gated(side({"id": 1}, status="running"), BASE).status == "pending"
    assert gated(side({"id": 1}, status="cancelled"), BASE).status == "error"
    assert gated(BASE, side({"id": 1}, status="failed")).status == "error"


def test_only_new_unfilled_fields_are_listed():
    base, head = (side({"id": 9}, unfilled=paths) for paths in (["old"], ["old", "new"]))
    assert gated(head, base).unfilled == ["new"]


@pytest.mark.parametrize(
    ("ns", "noise", "rounds", "status"),
    [
        (130, 0.01, 6, "fail"),
        (108, 0.01, 6, "pass"),
        (130, 0.7, 6, "pass"),
        (130, 0.01, 2, "error"),
    ],
)
def test_time_fails_only_when_clearly_over_its_limit(ns, noise, rounds, status):
    head = side({"id": 10, "items[].sku": 90}, id="head")
    before, after = (figure("python/protobuf", v, noise=noise, rounds=rounds) for v in (100, ns))
    assert gated(head, BASE, together([before], [after]), max_time_growth=10).status == status
    assert gated(head, BASE, together([before], [after])).status == "pass"


def test_time_and_memory_are_not_passed_unmeasured():
    assert gated(BASE, BASE, max_memory_growth=10).status == "error"
    assert (
        gated(BASE, BASE, together([], [], status="running"), max_time_growth=5).status == "pending"
    )


def test_a_misspelt_format_is_refused():
    with pytest.raises(ValueError, match="'protobuff' is not a format"):
        Rules(budgets={"protobuff": 1})
