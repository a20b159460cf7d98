"""Programs for the libraries that work on hashes and arrays, with no schema."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import Model
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.routines import render
from payloadbench_worker.runtimes.ruby.program import assemble
from payloadbench_worker.runtimes.ruby.reading import DocumentReader

_BUILD = "# The library takes plain values as they are.\ndef build(value) = value"
_DEFAULT_MAX_NESTING = 100


def document_program(name: str, schema: Schema) -> Program:
    deep = _may_nest_beyond(schema.model, _DEFAULT_MAX_NESTING)
    setup = render("ruby", f"{name}.rb", deep=deep)
    return assemble(f"{setup}\n\n{_BUILD}", schema.model, DocumentReader)


def _may_nest_beyond(model: Model, depth: int) -> bool:
    level = {model.root}
    for _ in range(depth):
        level = {part for type_ in level for part in model.parts(type_)}
    return bool(level)
