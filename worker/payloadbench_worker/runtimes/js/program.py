"""Puts a program together, in the form that worker/runners/js/src/program.ts loads."""

import json

from payloadbench.model.types import Model
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.reading import Reader
from payloadbench_worker.runtimes.js.syntax import literal, render

FILE = "program.js"
# A program gets those that it calls. Each is a template.
_HELPERS = {"unpack(": "helpers/unpack", "mapValues(": "helpers/map-values"}


def assemble(
    template: str,
    model: Model,
    reader: type[Reader],
    build: str,
    definition: object = None,
    generated: str = "",
    **parts: object,
) -> Program:
    """A template may use two constants, and generated code.

    `definition` is the schema in the library's own form, which is too long to show as timed code.
    So is `generated`, the code that the library's own generator wrote.
    `plain` takes the optional members of program.ts, which say how plain values are held.
    """
    read = reader(model, "read").text()
    helpers = [render(name) for call, name in _HELPERS.items() if call in build or call in read]
    timed = "\n\n".join([render(template, **parts), build, read, *helpers])
    # An object literal would take a key called __proto__ for its prototype.
    head = f"const definition = JSON.parse({literal(json.dumps(definition))}), plain = {{}};"
    tail = "return { build, encode, decode, read, visit, ...plain };"
    source = "\n\n".join([head, generated, timed, reader(model, "visit").text(), tail])
    return Program({FILE: source.encode()}, timed + "\n")


def compression_program(name: str, level: int) -> Program:
    timed = render(name, level=level)
    return Program({FILE: f"{timed}\n\nreturn {{ compress, decompress }};".encode()}, timed + "\n")
