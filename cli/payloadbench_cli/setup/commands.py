"""Running one command of the set-up."""

import os
import signal
import subprocess
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.terminal import Report


class CommandError(PayloadbenchError):
    """A command failed. The detail is the end of its output."""


def run_command(
    command: Sequence[str],
    *,
    folder: Path,
    lock: int,
    report: Report,
    env: Mapping[str, str] | None = None,
) -> None:
    """Run `command`, reporting each line that it prints.

    It inherits `lock`, so that its folder stays locked even if this process is killed first.
    """
    last_lines: deque[str] = deque(maxlen=40)
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        pass_fds=[lock],
        start_new_session=True,
        umask=0o022,
    ) as process:
        try:
            for raw in process.stdout or ():
                if line := Text.from_ansi(raw).plain.rstrip():
                    last_lines.append(line)
                    report(line.strip())
        except BaseException:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode != 0:
        raise CommandError(f"`{' '.join(command)}` failed", "\n".join(last_lines))
