"""Measures what it costs to adopt each codec that a plan has timed."""

import subprocess
from collections.abc import Callable
from functools import partial

from pydantic import BaseModel

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.registry import FORMATS
from payloadbench.results import Adoption
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.runtimes.base import Codec, Runtime
from payloadbench_worker.runtimes.registry import RUNTIMES


class Weighed(BaseModel):
    # By codec id.
    costs: dict[str, Adoption]


def weigh(plan: Plan) -> Weighed:
    runtime = RUNTIMES[plan.runtime]
    schemas = {case.bundle.format: case.schema for case in plan.cases}
    return Weighed(
        costs={
            codec.id: _cost(runtime, codec, schemas[codec.format])
            for codec in select_codecs(runtime, plan.codecs)
            if codec.format in schemas and not codec.transport
        }
    )


def _cost(runtime: Runtime, codec: Codec, schema: Schema) -> Adoption:
    assert codec.format
    # Arrays as bytes and packing change the bytes, and not the library.
    plain = codec.name.removesuffix("-bytes").removesuffix("-packed")
    generated: int | None = 0
    if plain in runtime.generators:
        generate = runtime.generators[plain]
        generated = _unless_it_fails(lambda: _size(generate(schema))) if generate else None
    return Adoption(
        library_bytes=_unless_it_fails(partial(runtime.library_bytes, codec)),
        library_counted_as=runtime.library_counted_as,
        generated_bytes=generated,
        needs_schema=FORMATS[codec.format].language is not None,
        needs_compile_step=plain in runtime.generators,
    )


def _size(files: dict[str, str]) -> int:
    return sum(len(text.encode()) for text in files.values())


def _unless_it_fails(measure: Callable[[], int]) -> int | None:
    try:
        return measure()
    except (UnsupportedError, OSError, UnicodeError, subprocess.CalledProcessError):
        return None
