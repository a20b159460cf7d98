"""Starts services, restarts those that die, and leaves none behind."""

import shutil
import subprocess
import sys
import time
import uuid
from contextlib import nullcontext
from pathlib import Path
from typing import NoReturn, Self

import psutil

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.services import ledger
from payloadbench_cli.services.service import Service, as_account
from payloadbench_cli.services.stopping import uninterrupted
from payloadbench_cli.terminal import warn

_START_SECONDS = 300
_STEADY_SECONDS = 30
_MAX_PAUSE_SECONDS = 10
_MAX_LOG_BYTES = 20 * 1024 * 1024


class _Child:
    def __init__(self, service: Service, stage: int, folder: Path, log: Path | None) -> None:
        self.service = service
        self.stage = stage
        self.folder = folder
        self.log = log
        self.pause = 0.0
        self.restart_at: float | None = None
        self.spawn()

    def spawn(self) -> None:
        service = self.service
        service.before_start()
        with self.log.open("ab") if self.log else nullcontext() as output:
            self.log_start = output.tell() if output else 0
            self.process = subprocess.Popen(
                service.command,
                env=service.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Ctrl-C then reaches only the supervisor, which stops them in order.
                start_new_session=True,
                **{"cwd": self.folder, **as_account(service.account)},
            )
        pid = self.process.pid
        started = psutil.Process(pid).create_time()
        self.entry = ledger.Entry(service.name, pid, started, service.stop_signal, self.stage)
        self.spawned_at = time.monotonic()
        self.restart_at = None

    def revive(self) -> bool:
        """Start the process again if it has died and its pause is over."""
        now = time.monotonic()
        if self.restart_at is None and self.process.poll() is not None:
            ledger.kill_group(self.process.pid)
            steady = now - self.spawned_at > _STEADY_SECONDS
            self.pause = 0.25 if steady else min(max(self.pause * 2, 0.25), _MAX_PAUSE_SECONDS)
            self.restart_at = now + self.pause
            where = f" Its log is {self.log}." if self.log else ""
            warn(f"{self.service.name} {self.ending()}; starting it again.{where}")
        if self.restart_at is None or now < self.restart_at:
            return False
        self.spawn()
        return True

    def ending(self) -> str:
        code = self.process.returncode
        return f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"

    def failure(self, what: str) -> PayloadbenchError:
        detail = f"It {what}."
        if self.log:
            output = self.log.read_bytes()[self.log_start :].decode(errors="replace")
            detail += f" The end of {self.log}:\n" + "\n".join(output.splitlines()[-25:])
        return PayloadbenchError(f"{self.service.name} did not start", detail)

    def rotate_log(self) -> None:
        if self.log and self.log.is_file() and self.log.stat().st_size > _MAX_LOG_BYTES:
            shutil.copyfile(self.log, self.log.with_suffix(".log.1"))
            self.log.write_bytes(b"")


class Supervisor:
    """A context manager. Children write to files in the home, or else share our own output."""

    def __init__(self, home: Path, *, log_to_files: bool = True) -> None:
        self._home = home
        self._log_to_files = log_to_files
        self._ledger = ledger.folder(home) / f"{uuid.uuid4().hex}.json"
        self._children: list[_Child] = []

    def __enter__(self) -> Self:
        ledger.end_abandoned(self._home)
        self._watchdog = subprocess.Popen(
            [sys.executable, "-P", "-m", ledger.__name__, str(self._ledger)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self

    def __exit__(self, *_: object) -> None:
        ledger.end_children(self._ledger)
        for child in self._children:
            child.process.wait()
        self._watchdog.kill()
        self._watchdog.communicate()

    def start(self, *services: Service) -> None:
        """Start `services` together and wait until all are ready."""
        stage = len(self._children)
        for service in services:
            log = self._home / "logs" / f"{service.name}.log" if self._log_to_files else None
            with uninterrupted():
                self._children.append(_Child(service, stage, self._home, log))
                self._record()
        waiting = self._children[stage:]
        deadline = time.monotonic() + _START_SECONDS
        while waiting := [child for child in waiting if not child.service.ready()]:
            for child in self._children:
                if child.process.poll() is not None:
                    raise child.failure(child.ending())
            if time.monotonic() > deadline:
                raise waiting[0].failure(f"was not ready after {_START_SECONDS} seconds")
            time.sleep(0.1)

    def keep_running(self) -> NoReturn:
        """Watch over the services until a signal's handler raises."""
        while True:
            for child in self._children:
                with uninterrupted():
                    if child.revive():
                        self._record()
                child.rotate_log()
            time.sleep(0.25)

    def _record(self) -> None:
        ledger.write(self._ledger, [child.entry for child in self._children])
