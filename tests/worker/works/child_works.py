"""Work for the child under test, which imports it by name."""

import os
import signal
import socket
import subprocess
from pathlib import Path

from payloadbench.errors import InputError
from payloadbench.results import Skipped


def say(text):
    print("noise on stdout", flush=True)
    yield Skipped(payload=None, format=None, reason=text)


def environment(_):
    yield dict(os.environ)


def surroundings(path):
    yield {"sees": Path(path).exists(), "interfaces": [name for _, name in socket.if_nameindex()]}


def allocate(size):
    yield len(bytearray(size))


def refuse(_):
    yield 1
    raise InputError("Bad", "It is bad.", file="a.json", line=2, column=3)


def crash(_):
    yield 1
    os.kill(os.getpid(), signal.SIGSEGV)


def hang(_):
    with subprocess.Popen(["sleep", "600"]):
        yield 1
