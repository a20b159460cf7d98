"""Scaling a list across item counts."""

import json

import pytest

from payloadbench.compression import compressed_sizes
from payloadbench.errors import InputError, LimitError
from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from payloadbench.results import Levels
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.prepared import prepare_files


def swept(document, sweep, schemas=None, **options):
    return prepare_files({"a.json": json.dumps(document)}, schemas, sweep=sweep, **options)


def document_at(prepared, items):
    return json.loads(prepared.of("json", items).bundle.messages[0])


def test_a_prefix_up_to_the_sample_and_synthetic_items_beyond_it():
    rows = [{"id": n, "name": f"row {n}"} for n in range(5)]
    prepared = swept({"tags": ["a"], "rows": rows}, [8, 2, 5])
    assert document_at(prepared, 2) == {"tags": ["a"], "rows": rows[:2]}
    grown = document_at(prepared, 8)["rows"]
    assert (grown[:5], [row["id"] for row in grown]) == (rows, list(range(8)))
    assert [prepared.size("avro", n).synthetic for n in (2, 5, 8)] == [False, False, True]
    assert document_at(swept({"tags": ["a"], "rows": rows}, [8]), 8)["rows"] == grown


def test_the_payload_as_uploaded_shows_a_loss_beyond_the_largest_point():
    schema = {"m.proto": 'syntax = "proto3"; message M { repeated double ids = 1; }'}
    document = {"ids": [1, 2, 3, 9007199254740993]}

    def fidelities(sweep):
        sizes = [each.size for each in swept(document, sweep, schema).encoded]
        return [(size.items, size.fidelity) for size in sizes if size.format == "protobuf"]

    assert fidelities([1, 3]) == [(None, "lossy"), (1, "exact"), (3, "exact")]
    assert fidelities([1, 4]) == [(1, "exact"), (4, "lossy")]


def test_the_list_is_found_inside_an_envelope_or_by_its_path():
    document = {"batches": [{"spans": list(range(20))}], "tags": [1, 2]}
    assert swept(document, [1]).read.payloads[0].sweep_path == "batches[0].spans"
    assert document_at(swept(document, [1], sweep_path="tags"), 1)["tags"] == [1]
    with pytest.raises(InputError, match=r"batches\[0\].spans, tags"):
        swept(document, [1], sweep_path="missing")


def test_json_lines_without_a_list_scale_their_messages():
    assert prepare_files({"a.jsonl": '{"a":1}\n{"a":2}'}, sweep=[7]).size("json", 7).messages == 7


def test_synthetic_items_still_fit_the_uploaded_schema():
    schema = """syntax = "proto3";
        enum E { ALPHA = 0; BETA = 1; GAMMA = 2; }
        message R { E e = 1; bytes b = 2; int32 n = 3; string s = 4; }
        message M { repeated R rows = 1; }"""
    rows = [
        {"e": name, "b": data, "n": 2**31 - 9 + n, "s": f"{n}7{n}"}
        for n, (name, data) in enumerate([("ALPHA", "AA=="), ("BETA", "/w8="), ("GAMMA", "abcd")])
    ]
    prepared = swept({"rows": rows}, [400], {"s.proto": schema})
    assert {found.size.fidelity for found in prepared.encoded} == {"exact"}
    assert len({row["s"] for row in document_at(prepared, 400)["rows"]}) > 10


def test_a_sweep_stays_within_the_limits():
    with pytest.raises(LimitError, match="MAX_VALUES"):
        swept({"a": [1, 2]}, [10**9])


def generated_members():
    words = Words("sweep")
    return [member(words, n) for n in range(1_000)]


def real_members():
    return json.loads((CORPUS / "protobuf/members/response.json").read_text())["members"]


@pytest.mark.parametrize(
    "load", [generated_members, pytest.param(real_members, marks=needs_corpus)]
)
def test_synthetic_items_compress_like_real_ones_and_repeated_ones_do_not(load):
    def sizes(items):
        text = json.dumps({"members": items}, separators=(",", ":"), ensure_ascii=False)
        return compressed_sizes([text.encode()], Levels())

    members = load()
    real = pytest.approx(sizes(members), rel=0.25)
    assert swept({"members": members[:100]}, [1_000]).size("json", 1_000).compressed == real
    assert sizes(members[:100] * 10) != real
