"""Checking that no process is left behind."""

import psutil

from tests.support.stack import eventually


def descendants(pid):
    return psutil.Process(pid).children(recursive=True)


def still_running(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if runs(process)]


def wait_until_gone(processes):
    eventually(lambda: not still_running(processes), f"{processes} to end")
