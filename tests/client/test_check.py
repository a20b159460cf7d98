import subprocess
import sys

import pytest

from payloadbench.errors import InputError
from payloadbench_cli.client import benchmarks, revision
from payloadbench_cli.client.git import Repository
from tests.client.shop import documented


def test_the_documented_check_names_the_field_that_grew(shop):
    shop.git("switch", "--create", "gift")
    shop.bloat()
    before = shop.git("status", "--porcelain")
    printed = shop.script(documented("ci.md", "sh")[0], exits=1).stdout
    assert documented("ci.md", "text")[0] in printed
    assert f"The baseline is main at {shop.git('rev-parse', 'main')[:8]}." in printed
    assert shop.git("status", "--porcelain") == before


def test_the_base_defaults_to_the_pull_requests_target_then_to_the_file(shop):
    main = shop.git("rev-parse", "HEAD")
    shop.git("switch", "--create", "release")
    shop.bloat()
    release = shop.commit()
    shop.git("switch", "--create", "fix")
    assert shop.result("check", exits=1)["gate"]["baseline"]["commit"] == main
    shop.env["GITHUB_BASE_REF"] = "release"
    assert shop.result("check", exits=0)["gate"]["baseline"]["commit"] == release
    del shop.env["GITHUB_BASE_REF"]
    shop.write("payloadbench.toml", documented("ci.md", "toml")[0].replace("base_branch", "#"))
    assert "with --base" in shop.payloadbench("check", exits=2).stderr


def test_a_moved_file_keeps_its_baseline_at_the_merge_base(shop):
    fork = shop.git("rev-parse", "HEAD")
    shop.change(items=[])
    shop.commit()
    shop.git("switch", "--create", "move", fork)
    shop.change("string coupon = 4;")
    shop.git("mv", "samples/order.json", "samples/ordér [1].json")
    config = documented("ci.md", "toml")[0].replace("order.json", "*.json")
    shop.write("payloadbench.toml", config)
    gate = shop.result("check", "--base=main", exits=0, cwd="samples")["gate"]
    assert gate["baseline"]["commit"] == fork
    assert gate["unfilled"] == ["coupon"]
    assert gate["checks"][0]["message"].startswith("is unchanged")


def test_an_absolute_path_is_still_read_from_the_base(shop):
    shop.bloat()
    sample = str(shop.folder / "samples/order.json")
    assert "as JSON grew" in shop.result("check", "--base=HEAD", sample, exits=1)["gate"]["summary"]


def test_a_key_that_the_schema_lacks_fails_as_lossy(shop):
    shop.change(coupon="SPRING")
    summary = shop.result("check", "--base=main", exits=1)["gate"]["summary"]
    assert "Protobuf turned lossy: coupon is dropped" in summary


def test_what_is_not_a_regression_exits_with_2(shop):
    assert "git does not know 'nope'" in shop.payloadbench("check", "--base=nope", exits=2).stderr
    shop.write("new.json", "[1]")
    missing = shop.payloadbench("check", "--base=main", "new.json", exits=2).stdout
    assert "has no new.json" in missing
    shop.write("samples/order.json", "{")
    assert "order.json, line 1" in shop.payloadbench("check", "--base=main", exits=2).stdout


def test_the_action_checks_a_shallow_clone_without_a_server(shop):
    shop.git("switch", "--create", "gift")
    shop.bloat()
    shop.commit()
    shop.git("clone", "--depth=1", "--branch=gift", shop.folder.as_uri(), "../clone")
    files = "samples/order.json\n  proto\n"
    summary = shop.action(exits=1, env={"GITHUB_BASE_REF": "main"}, cwd="../clone", files=files)
    assert "what grew: gift_note" in summary


def load(tmp_path, text, rules=None):
    (tmp_path / "payloadbench.toml").write_text(text)
    return benchmarks.load(None, None, tmp_path / "payloadbench.toml", None, {}, rules or {})


def test_a_flag_wins_over_a_benchmark_and_that_over_the_file(tmp_path):
    text = """
        gate = { max_growth = 1, compression = "gzip", budgets = { json = 1, avro = 1 } }
        benchmark = [{ name = "a", payloads = ["a"], gate = { max_growth = 2 } }]
    """
    rules = load(tmp_path, text, {"budgets": {"json": 3}}).benchmarks[0].gate
    assert (rules.max_growth, rules.compression) == (2, "gzip")
    assert rules.budgets == {"json": 3, "avro": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[gate]\nmax_grwoth = 1", "gate.max_grwoth: There is no such setting"),
        ("[[benchmark]]\nname = 'a'", "a needs payloads or schemas"),
        ("[gate", "line 1|end of document"),
        ("", "Name some files"),
    ],
)
def test_a_faulty_configuration_names_its_fault(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, text)


def test_a_shallow_pull_request_from_a_forks_main_is_placed_rightly(shop, monkeypatch):
    target = shop.git("rev-parse", "HEAD")
    shop.git("switch", "--create", "merged")
    merged = shop.commit()
    shop.git("clone", "--depth=1", "--branch=merged", shop.folder.as_uri(), "../clone")
    variables = {"HEAD_REF": "main", "BASE_REF": "main", "REF": "refs/pull/1/merge", "SHA": merged}
    for name, value in variables.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    clone = Repository(shop.folder.parent / "clone")
    assert revision.current_branch(clone) == "fork/main"
    assert revision.merge_base(clone, "main") == target


def test_the_commands_import_nothing_heavy_until_they_run():
    code = "import sys, payloadbench_cli.client.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pydantic", "httpx", "sqlalchemy", "numpy", "jinja2"}.isdisjoint(loaded)
