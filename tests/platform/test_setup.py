import shutil
import subprocess
import sys

import pytest

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench_cli.setup import builds, inputs, toolchain
from payloadbench_cli.setup.commands import CommandError
from tests.support.stack import run_cli


@pytest.fixture
def sources(home, tmp_path, monkeypatch):
    """A source tree of one file, and an empty cache."""
    monkeypatch.setenv("PAYLOADBENCH_HOME", str(home))
    monkeypatch.delenv("PAYLOADBENCH_CACHE")
    monkeypatch.setattr(locations, "sources", lambda: tmp_path)
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "main.js").write_text("one")
    return tmp_path / "app"


def test_a_build_is_made_once_for_each_state_of_its_inputs(sources):
    made = []
    build = builds.Build("app", ("app",), lambda out: made.append(inputs.copy(["app"], out)))

    def provided():
        builds.provide(build)
        return (locations.built("app") / "app" / "main.js").read_text(), len(made)

    assert locations.built("app") is None
    assert provided() == ("one", 1)
    (sources / "node_modules").mkdir()
    (sources / "node_modules" / "product.js").touch()
    assert provided() == ("one", 1)
    (sources / "main.js").write_text("two")
    assert provided() == ("two", 2)
    (sources / "main.js").write_text("one")
    assert provided() == ("one", 2)


def test_a_build_whose_sources_changed_meanwhile_is_not_reused(sources):
    def edit_then_copy(output):
        (sources / "main.js").write_text("two")
        inputs.copy(["app"], output)

    build = builds.Build("app", ("app",), edit_then_copy)
    builds.provide(build)
    (sources / "main.js").write_text("one")
    assert not build.folder.exists()


def test_a_failed_build_is_not_taken_for_a_finished_one(sources):
    def fail_halfway(output):
        output.mkdir()
        (output / "half").touch()
        raise PayloadbenchError("Failed", "halfway")

    with pytest.raises(PayloadbenchError):
        builds.provide(builds.Build("app", ("app",), fail_halfway))
    assert locations.built("app") is None

    builds.provide(builds.Build("app", ("app",), lambda output: output.mkdir()))
    assert list(locations.built("app").iterdir()) == []


def test_a_failed_command_shows_its_first_error_and_not_the_usage_after_it():
    lines = ["npm http fetch /error-ex/", "npm error Missing: left-pad", *["npm error usage"] * 99]
    assert CommandError(["npm", "ci"], lines).detail.startswith("npm error Missing: left-pad\n")


def test_without_conda_forge_programs_on_path_serve(sources, monkeypatch, capfd):
    on_path = shutil.which("flatc")
    monkeypatch.setenv("PAYLOADBENCH_CONDA_CHANNEL", (sources / "no-channel").as_uri())
    toolchain.provide(toolchain.FLATC)
    assert f"Using {on_path} for the FlatBuffers compiler" in capfd.readouterr().err

    monkeypatch.setenv("PATH", str(sources))
    with pytest.raises(PayloadbenchError, match="`flatc` is not on PATH, and it could not be"):
        toolchain.provide(toolchain.FLATC)


def test_the_pinned_flatc_comes_first_on_path():
    assert subprocess.check_output(["flatc", "--version"], text=True).split()[-1] == "25.2.10"


def test_the_command_line_imports_nothing_slow():
    code = "import sys, payloadbench_cli.main; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    slow = {"celery", "httpx", "numpy", "psycopg", "pydantic", "rattler", "scipy", "sqlalchemy"}
    assert "typer" in imported
    assert imported & slow == set()


def test_a_role_without_its_servers_says_what_to_set():
    result = run_cli("worker")
    assert result.returncode == 2
    assert "Set DATABASE_URL and REDIS_URL" in result.stderr
