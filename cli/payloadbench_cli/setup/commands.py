"""Running one command of the set-up."""

import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from payloadbench.errors import PayloadbenchError
from payloadbench_cli.terminal import Report

_ERROR = re.compile(r"(?<![\w/-])error(?![\w/-])", re.IGNORECASE)
_SHOWN_LINES = 30


class CommandError(PayloadbenchError):
    """A command failed. The detail is the telling part of its output."""

    def __init__(self, command: Sequence[str], lines: list[str]) -> None:
        # npm follows its first error with pages of usage, so the end would not do.
        first_errors = (index for index, line in enumerate(lines) if _ERROR.search(line))
        start = next(first_errors, max(len(lines) - _SHOWN_LINES, 0))
        super().__init__(
            f"`{' '.join(command)}` failed", "\n".join(lines[start : start + _SHOWN_LINES])
        )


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
    lines: list[str] = []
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
                    lines.append(line)
                    report(line.strip())
        except BaseException:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode != 0:
        raise CommandError(command, lines)
