import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from devtools import ROOT, public_names
from payloadbench_cli.setup import npm
from tests.support.api import run_to_end


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


@pytest.mark.slow
def test_the_wheel_carries_exactly_the_sources_of_the_builds(unpacked_wheel):
    code = (
        "from payloadbench import locations; from payloadbench_cli.setup import npm;"
        "print(locations.sources(), npm.WEB.folder, npm.JS_RUNNER.folder, sep='\\n')"
    )
    env = {**os.environ, "PYTHONPATH": str(unpacked_wheel)}
    lines = subprocess.check_output([sys.executable, "-c", code], env=env, text=True).splitlines()
    carried = unpacked_wheel / "payloadbench" / "sources"
    assert lines == [str(carried), str(npm.WEB.folder), str(npm.JS_RUNNER.folder)]
    assert list(unpacked_wheel.rglob("node_modules")) == []


def test_the_wheel_serves_and_measures(unpacked_wheel, start_stack):
    stack = start_stack(env={"PYTHONPATH": unpacked_wheel}, web=True)
    assert "Payloadbench" in stack.client.get("/").text
    assert stack.client.get("/api/v1/examples").json()["items"]
    run = run_to_end(stack.client, profile="quick", codecs="python/orjson,node/json")
    assert {row["codec"] for row in run["measurements"]} == {"python/orjson", "node/json"}


def test_run_names_the_fix_when_python_is_too_old(tmp_path):
    shutil.copy(ROOT / "run", tmp_path)
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    old = tmp_path / "python3"
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.6\n')
    old.chmod(0o755)
    result = subprocess.run(
        [tmp_path / "run", "up"], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "needs Python 3.11 or later, and found: Python 3.9.6" in result.stderr


def test_a_public_name_that_disappears_is_reported():
    def names(fields, statuses):
        run = {"properties": {name: {} for name in fields} | {"status": {"enum": statuses}}}
        paths = {"/runs": {"get": {"parameters": [{"name": "cursor"}]}}}
        return set(
            public_names.api_names({"paths": paths, "components": {"schemas": {"Run": run}}})
        )

    before = names(["id", "url"], ["done", "failed"])
    assert "route GET /runs cursor" in before
    assert public_names.compare(before, before) == []
    assert public_names.compare(before, names(["id"], ["done"])) == [
        "Gone, but promised to users: field Run.status=failed",
        "Gone, but promised to users: field Run.url",
    ]
