"""`payloadbench check` on changes of schema, and in the clones that CI makes."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from payloadbench import locations
from payloadbench_cli.client import benchmarks, checking, output
from payloadbench_cli.setup import toolchain
from tests.client.shop import SCHEMA, Shop, documented

ACTIONLINT = toolchain.Tool("actionlint", ("actionlint 1.*",), "actionlint")
SIGNED = (SCHEMA % "").replace("int64 id", "sint64 id")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    for name in ("GITHUB_BASE_REF", "GITHUB_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        monkeypatch.delenv(name, raising=False)
    made = Shop(tmp_path / "shop")
    monkeypatch.chdir(made.folder)
    return made


def check(*files, base="main", **rules):
    return checking.check(benchmarks.load(list(files), None, None, None, {}, rules), base)


def test_a_break_fails_or_warns_and_is_in_every_report(shop, capsys):
    shop.write("proto/order.proto", SIGNED + "message Unused { int32 a = 1; }")
    shop.commit()
    shop.write("proto/order.proto", SCHEMA % "" + "message Unused { sint32 a = 1; }")
    outcomes = check("samples/order.json", "proto")
    reports = [shop.folder / f"report.{suffix}" for suffix in ("md", "xml", "json")]
    assert output.deliver(outcomes, "text", reports) == 0
    assert outcomes[0].gate.summary.startswith("Warning: this change breaks readers. Old Protobuf")
    texts = [capsys.readouterr().out, *(report.read_text() for report in reports)]
    assert ["70123 is read as -35062" in text for text in texts] == [True] * 4
    assert "Unused (Protobuf)" in texts[0]
    assert ElementTree.parse(reports[1]).findall(".//failure") == []


def test_the_documented_failure(shop):
    shop.write("proto/order.proto", SIGNED)
    outcomes = check()
    assert outcomes[0].gate.summary == documented("ci.md", "text")[1].strip()
    assert output.deliver(outcomes, "junit", None) == 1


def test_each_root_of_a_folder_is_checked(shop, capsys):
    def write(*messages):
        shop.write("api/a.proto", 'syntax = "proto3";' + "".join(f"message {m}" for m in messages))

    write("User { int32 age = 1; }", "Bill { int32 sum = 1; }", "Gone { bool b = 1; }")
    shop.commit()
    write("User { sint32 age = 1; }", "Invoice { int32 sum = 1; }", "Fresh { string s = 1; }")
    outcomes = check("api", breaking="fail", max_growth=1000)
    assert output.deliver(outcomes, "text", None) == 1
    gates = {each.run.name: each.gate for each in outcomes}
    assert {name: gate.status for name, gate in gates.items()} == {
        "api: Fresh": "pass",
        "api: Invoice": "pass",
        "api: User": "fail",
    }
    assert "is new" in gates["api: Fresh"].baseline_note
    assert gates["api: Invoice"].compatibility.status == "compatible"
    uncovered = [gate.compatibility.languages[0].uncovered for gate in list(gates.values())[1:]]
    assert uncovered == [["Gone"], []]
    assert capsys.readouterr().out.endswith("2 of 3 benchmarks passed. Failed: api: User.\n")


@pytest.fixture
def pull_request(shop, monkeypatch):
    """As GitHub checks out one that touches only a README, while main has moved and shrunk."""
    fork = shop.git("rev-parse", "HEAD")
    shop.git("switch", "--create", "readme")
    shop.write("README", "Hello")
    shop.commit()
    shop.git("switch", "--create", "merged", fork)
    shop.git("merge", "--no-ff", "--message=Merge", "readme")
    merged = shop.git("rev-parse", "HEAD")
    shop.git("switch", "main")
    shop.change(items=[])
    shop.commit()
    shop.git("clone", "--depth=1", "--branch=merged", shop.folder.as_uri(), "../clone")
    shop.git("-C", "../clone", "fetch", "--depth=1", "origin", "main:refs/remotes/origin/main")
    monkeypatch.chdir(shop.folder.parent / "clone")
    told = {"BASE_REF": "main", "REF": "refs/pull/1/merge", "SHA": merged}
    return fork, {f"GITHUB_{name}": value for name, value in told.items()}


@pytest.mark.parametrize("on_github", [True, False])
def test_a_shallow_clone_is_compared_with_its_merge_base(pull_request, monkeypatch, on_github):
    fork, variables = pull_request
    for name, value in variables.items() if on_github else ():
        monkeypatch.setenv(name, value)
    (outcome,) = check()
    assert (outcome.gate.baseline.commit, outcome.status) == (fork, "pass")


def test_a_shallow_clone_that_cannot_fetch_says_so(shop, pull_request, capsys):
    shop.git("-C", "../clone", "remote", "set-url", "origin", str(shop.folder / "nowhere"))
    (outcome,) = check()
    assert "no merge base was found, as this clone is shallow" in outcome.gate.baseline_note
    assert "Comparing with its tip" in capsys.readouterr().err


@pytest.mark.slow
def test_the_action_checks_a_pull_request_that_has_no_key(shop, pull_request, light_stack):
    fork, variables = pull_request
    with light_stack(env={"PAYLOADBENCH_PUBLIC_URL": "{url}"}, runtimes=()) as server:
        summary = shop.action(exits=0, env=variables, cwd="../clone", url=server.url)
    assert "There is no API key" in summary
    assert f"{fork[:8]}, the merge base" in summary

    (shop.folder.parent / "clone/proto/order.proto").write_text(SIGNED)
    summary = shop.action(exits=0, env=variables, cwd="../clone", breaking="warn", readers="new")
    assert "this change breaks readers. New Protobuf readers" in summary


@pytest.mark.slow
def test_actionlint_passes_the_documented_workflow(shop):
    toolchain.provide(ACTIONLINT)
    workflow = documented("ci.md", "yaml")[0]
    shop.write("gate/action.yml", (locations.sources() / "action.yml").read_text())
    # It knows the inputs only of an action in the same repository.
    local = workflow.replace("OWNER/payloadbench@main", "./gate")
    texts = {"documented": workflow, "local": local, "wrong": local.replace("breaking", "braking")}
    for name, text in texts.items():
        shop.write(f".github/workflows/{name}.yml", text)
    command = ["actionlint", "-format", "{{json .}}"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert [each["filepath"] for each in json.loads(ran.stdout)] == [".github/workflows/wrong.yml"]
