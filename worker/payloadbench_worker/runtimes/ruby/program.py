"""Puts a program together, in the form that worker/runners/ruby/lib/case.rb loads."""

from payloadbench.model.types import Model
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.ruby.reading import Reader

FILE = "program.rb"


def assemble(setup: str, model: Model, reader: type[Reader], constants: str = "") -> Program:
    """`constants` come first, and are too long to show as timed code."""
    timed = f"{setup}\n\n{reader(model, 'read').text()}\n"
    whole = "\n".join([constants, timed, reader(model, "visit").text()])
    return Program({FILE: whole.encode()}, timed)
