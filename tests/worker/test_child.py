import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from payloadbench.limits import MIB
from payloadbench.results import Skipped
from payloadbench.settings import Settings
from payloadbench_worker.child.process import Child, ChildDiedError, WorkFailedError
from payloadbench_worker.child.sandbox import use_sandbox
from payloadbench_worker.child.scratch import remove_abandoned_scratch
from payloadbench_worker.machine_lock import machine_lock
from tests.support.processes import wait_until_gone

WORKS = Path(__file__).parent / "works"


@pytest.fixture
def works(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(WORKS))
    monkeypatch.syspath_prepend(WORKS)
    return __import__("child_works")


@pytest.fixture(params=["sandboxed", "bare"])
def sandboxed(request):
    if request.param == "sandboxed" and not use_sandbox(Settings()):
        pytest.skip("bubblewrap does not work here")
    return request.param == "sandboxed"


def events(work, argument, sandboxed, memory_bytes=1024 * MIB):
    with closing(Child(memory_bytes, sandboxed)) as child:
        return list(child.run(work, argument, [int, dict, Skipped]))


def test_any_text_gets_back(works, sandboxed):
    [skipped] = events(works.say, "nul \0, half \ud800", sandboxed)
    assert skipped.reason == "nul \0, half \\ud800"


def test_a_child_gets_no_secrets(works, sandboxed, monkeypatch):
    for name in ("DATABASE_URL", "REDIS_URL", "PAYLOADBENCH_METRICS_TOKEN", "CLOUD_KEY"):
        monkeypatch.setenv(name, "planted")
    [environment] = events(works.environment, None, sandboxed)
    assert "PATH" in environment and "planted" not in environment.values()
    assert not Path(environment["TMPDIR"]).exists()


def test_the_sandbox_hides_files_and_the_network(works, sandboxed, tmp_path):
    [found] = events(works.surroundings, tmp_path, sandboxed)
    assert found["sees"] != sandboxed
    if sandboxed:
        assert not any(name.startswith(("eth", "en", "wl")) for name in found["interfaces"])


def test_the_sandbox_hides_a_home_inside_a_folder_that_it_shows(
    works, sandboxed, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PAYLOADBENCH_HOME", str(tmp_path / "home"))
    (tmp_path / "home" / "postgres").mkdir(parents=True)
    [found] = events(works.surroundings, tmp_path / "home" / "postgres", sandboxed)
    assert found["sees"] != sandboxed


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux applies the cap to mappings")
def test_the_memory_cap_names_its_setting(works, sandboxed):
    assert events(works.allocate, 100 * MIB, sandboxed, 300 * MIB) == [100 * MIB]
    with pytest.raises(WorkFailedError, match="PAYLOADBENCH_CHILD_MEMORY_BYTES"):
        events(works.allocate, 400 * MIB, sandboxed, 300 * MIB)


def test_a_refusal_keeps_its_place(works):
    with pytest.raises(WorkFailedError) as raised:
        events(works.refuse, None, sandboxed=False)
    error = raised.value.error
    assert (error.title, error.file, error.line, error.column) == ("Bad", "a.json", 2, 3)


def test_a_crash_names_its_signal(works, sandboxed):
    with pytest.raises(ChildDiedError, match="SIGSEGV"):
        events(works.crash, None, sandboxed)


def test_nothing_outlives_a_parent_that_is_killed(works, sandboxed):
    script = (
        "import child_works; from payloadbench_worker.child.process import Child\n"
        f"for _ in Child(2**30, {sandboxed}).run(child_works.hang, None, [int]): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children(recursive=True)
        assert ["sleep", "600"] in [process.cmdline() for process in family]
        parent.kill()
    wait_until_gone(family)


def test_scratch_whose_watchdog_was_killed_too_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with closing(Child(2**30, False)) as killed:
        (abandoned,) = tmp_path.iterdir()
        (abandoned / "sample").write_text("private")
        with closing(Child(2**30, False)):
            (in_use,) = set(tmp_path.iterdir()) - {abandoned}
            killed._watchdog.kill()
            killed._watchdog.wait()
            killed.kill()
            # Of the first release, which locked nothing.
            for name, time in (("recent", None), ("old", (0, 0))):
                (tmp_path / f"payloadbench-child-{name}" / "data").mkdir(parents=True)
                os.utime(tmp_path / f"payloadbench-child-{name}", time)
            remove_abandoned_scratch()
            assert set(tmp_path.iterdir()) == {in_use, tmp_path / "payloadbench-child-recent"}


def test_one_holder_of_the_machine_lock_at_a_time(tmp_path):
    with machine_lock(tmp_path / "lock") as first, machine_lock(tmp_path / "lock") as second:
        assert (first, second) == (True, False)
    with machine_lock(tmp_path / "lock") as again:
        assert again
