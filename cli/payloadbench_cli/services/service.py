"""The description of one process to keep running."""

import pwd
import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Service:
    name: str
    command: list[str]
    env: Mapping[str, str]
    ready: Callable[[], bool] = lambda: True
    before_start: Callable[[], None] = lambda: None
    stop_signal: int = signal.SIGTERM
    account: pwd.struct_passwd | None = None
    """The user to run as, if not the present one."""


def as_account(account: pwd.struct_passwd | None) -> dict[str, Any]:
    """The arguments that make `subprocess` run a program as `account`."""
    if account is None:
        return {}
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": [], "cwd": "/"}
