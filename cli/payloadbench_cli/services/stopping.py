"""Turns the signals that ask us to stop into an exception, so that clean-up code runs."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class Stopped(BaseException):
    """Ctrl-C, SIGTERM, or the terminal closing."""


@dataclass
class _State:
    asked: bool = False
    deferring: bool = False


_state = _State()


def raise_on_signals() -> None:
    signal.signal(signal.SIGINT, _handle)
    signal.signal(signal.SIGTERM, _handle)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        signal.signal(signal.SIGHUP, _handle)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off `Stopped` until the end of the block."""
    asked_before = _state.asked
    _state.deferring = True
    try:
        yield
    finally:
        _state.deferring = False
    if _state.asked and not asked_before:
        raise Stopped


def _handle(number: int, frame: object) -> None:
    # An impatient second Ctrl-C must not cut the clean-up short.
    if not _state.asked:
        _state.asked = True
        if not _state.deferring:
            raise Stopped
