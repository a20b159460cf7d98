"""A record on disk of a supervisor's children, so that they can be ended after it is killed.

Run as a module, this is the watchdog: it waits for its standard input to close, as it does
when the supervisor dies, and then ends the children in the ledger that it was given.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_GRACE_SECONDS = 15


class Entry(NamedTuple):
    name: str
    pid: int
    started: float
    """Tells this process from a later one with the same pid."""
    stop_signal: int = signal.SIGTERM
    stage: int = 0
    """Later stages rely on earlier ones, and are stopped before them."""

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(process.create_time() - self.started) < 2 and _is_alive(process):
                return process
        return None


def folder(home: Path) -> Path:
    return home / "run" / "processes"


def write(path: Path, children: list[Entry]) -> None:
    owner = Entry("supervisor", os.getpid(), psutil.Process().create_time())
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps([owner, *children]))
    draft.replace(path)


def read(path: Path) -> list[Entry]:
    """The supervisor, then its children. A power cut can leave the file empty."""
    try:
        return [Entry(*fields) for fields in json.loads(path.read_text())]
    except (FileNotFoundError, ValueError):
        return []


def end_children(path: Path) -> None:
    children = read(path)[1:]
    for stage in sorted({child.stage for child in children}, reverse=True):
        _end([child for child in children if child.stage == stage])
    path.unlink(missing_ok=True)


def end_abandoned(home: Path) -> None:
    """End whatever dead supervisors of this home have left running."""
    for path in folder(home).glob("*.json"):
        entries = read(path)
        if not entries or entries[0].process() is None:
            end_children(path)


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def _end(entries: list[Entry]) -> None:
    leaders: list[psutil.Process] = []
    descendants: list[psutil.Process] = []
    for entry in entries:
        if process := entry.process():
            with suppress(psutil.Error):
                # Runners have process groups of their own, so they are found by descent.
                descendants += process.children(recursive=True)
                process.send_signal(entry.stop_signal)
                leaders.append(process)
    _wait(leaders)
    for leader in leaders:
        kill_group(leader.pid)
    for process in descendants:
        with suppress(psutil.Error):
            process.kill()
    _wait(leaders + descendants)


def _wait(processes: list[psutil.Process]) -> None:
    deadline = time.monotonic() + _GRACE_SECONDS
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


if __name__ == "__main__":
    sys.stdin.read()
    end_children(Path(sys.argv[1]))
