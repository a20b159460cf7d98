"""Clients that are not ours."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from statistics import median

import pytest

from tests.support.api import get, post

HERE = Path(__file__).parent


def token_for(stack, run):
    return post(stack.client, f"/runs/{run['id']}/device-links")["token"]


def test_perl_pushes_with_only_the_proto_file(stack, run):
    modules = ["perl", "-MHTTP::Tiny", "-MJSON::PP", "-MDigest::SHA", "-e1"]
    if not shutil.which("perl") or subprocess.run(modules, capture_output=True).returncode:
        pytest.skip("Perl, with its standard modules, is not installed")
    command = ["perl", HERE / "client.pl", stack.url, token_for(stack, run)]
    seconds = list(map(float, subprocess.check_output(command).split()))
    [found] = get(stack.client, f"/runs/{run['id']}")["measurements"]
    assert (found["codec"], found["n"]) == ("perl/json-pp", 5)
    assert found["value"] == pytest.approx(median(seconds) * 1e9)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_commands_in_the_docs_work(stack, run, tmp_path):
    page = (HERE.parents[1] / "docs" / "devices.md").read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    given = {"SERVER": stack.url, "TOKEN": token_for(stack, run), "RUN": run["id"]}
    environment = {**os.environ, **given, "no_proxy": "127.0.0.1"}
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    assert len(get(stack.client, f"/runs/{run['id']}")["measurements"]) == 1
