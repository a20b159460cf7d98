"""Finding the fields of a partial read."""

import json

import pytest

from payloadbench.errors import InputError
from payloadbench.model.picking import with_picks
from payloadbench.model.read_paths import find_path, share_read, split_paths
from tests.support.prepared import prepare_files

ORDER = {
    "orderId": 7,
    "lines": [{"sku": "a", "price": {"units": 1, "nanos": 2}}, {"sku": "b", "price": None}],
    "stock": {"1001": {"left": 3, "due": 4}, "1002": {"left": 5, "due": 6}},
    "a, b": "c",
}


@pytest.mark.parametrize(
    ("text", "path", "values"),
    [
        ("orderId", ("orderId",), 1),
        ("order_id", ("orderId",), 1),
        ("lines[].sku", ("lines", "sku"), 2),
        ("lines[*].price", ("lines", "price"), 2),
        ("lines.price.units", ("lines", "price", "units"), 1),
        ("stock.*.left", ("stock", None, "left"), 2),
        ('["a, b"]', ("a, b",), 1),
        ("(root)", (), 10),
    ],
)
def test_a_path_takes_its_share_of_the_values(text, path, values):
    assert find_path(text, [ORDER]) == path
    assert share_read([ORDER], [path]) == values / 10


def test_paths_that_overlap_count_once():
    assert share_read([ORDER], [("lines",), ("lines", "sku")]) == 0.4


def test_a_list_is_split_outside_quoted_keys():
    assert split_paths(' a.b ,\r\n["a, b"].c,,a.b\n') == ["a.b", '["a, b"].c']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lines[].name", r"`lines` has sku, price"),
        ("orderId.x", "`orderId` has no fields"),
        ("lines[0].sku", "every item of a list"),
    ],
)
def test_a_wrong_path_is_refused_with_what_is_there(text, cause):
    with pytest.raises(InputError) as refused:
        find_path(text, [ORDER])
    assert cause in refused.value.detail


def test_every_path_of_a_breakdown_can_be_read_in_every_format():
    files = {"a.json": json.dumps(ORDER)}
    shown = {row.path for each in prepare_files(files).encoded for row in each.breakdown or ()}
    paths = sorted(path for path in shown if not path.startswith("("))
    assert {"lines[].price.units", "stock.*.left"} <= set(paths)
    for schema in prepare_files(files, read_paths=paths).schemas.values():
        assert with_picks(schema.model, schema.read_paths).picks


def test_one_key_of_a_map_is_widened_for_all_formats_and_said():
    prepared = prepare_files({"a.json": json.dumps(ORDER)}, read_paths=["stock.1001.left"])
    assert "takes `stock.*.left` for `stock.1001.left`" in prepared.read.notes[-1]
    assert {each.read_paths for each in prepared.schemas.values()} == {(("stock", None, "left"),)}
    assert {each.size.read_share for each in prepared.encoded} == {0.2}


def test_a_star_takes_the_only_field_of_a_record_and_not_its_items():
    files = {"a.json": json.dumps({"page": {"rows": [{"id": 1, "rows": 2}]}})}
    for schema in prepare_files(files, read_paths=["page.*.id"]).schemas.values():
        assert with_picks(schema.model, schema.read_paths).picks == (("page", "rows", "id"),)
