"""Measures what it costs to adopt each codec that a plan has timed."""

import subprocess
from collections.abc import Callable
from functools import partial

from pydantic import BaseModel

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.registry import FORMATS
from payloadbench.results import Adoption
from payloadbench_worker.adoption import generators
from payloadbench_worker.adoption.libraries import SCALES
from payloadbench_worker.conductor.plan import Plan, select_codecs
from payloadbench_worker.runtimes.base import Codec
from payloadbench_worker.runtimes.jvm import catalog as jvm_catalog
from payloadbench_worker.runtimes.jvm.toolbox import Files
from payloadbench_worker.runtimes.registry import RUNTIMES


class Weighed(BaseModel):
    # By codec id.
    costs: dict[str, Adoption]


def _as_measured(name: str, schema: Schema) -> Files:
    return jvm_catalog.CODECS[name].write(schema, "schema").generated


# Every codec that a project uses through generated code. None: workers lack that generator.
_GENERATORS: dict[str, Callable[[Schema], Files] | None] = {
    "python/protobuf": lambda schema: generators.protoc(schema, "python"),
    "python/flatbuffers": partial(generators.flatc, language="python"),
    "node/protobuf-es": None,
    "node/flatbuffers": partial(generators.flatc, language="ts"),
    "jvm/protobuf": lambda schema: generators.protoc(schema, "java"),
    "jvm/protobuf-lite": lambda schema: generators.protoc(schema, "java", options="lite"),
    "jvm/wire": partial(generators.wire, language="java"),
    "jvm/flatbuffers": partial(generators.flatc, language="java"),
    **{
        f"jvm/{name}": partial(_as_measured, name)
        for name in ("avro", "thrift-compact", "thrift-binary")
    },
    "go/protobuf": generators.go,
    "go/vtprotobuf": partial(generators.go, vt=True),
    "go/flatbuffers": partial(generators.flatc, language="go"),
    "ruby/protobuf": lambda schema: generators.protoc(schema, "ruby"),
}


def weigh(plan: Plan) -> Weighed:
    schemas = {case.bundle.format: case.schema for case in plan.cases}
    return Weighed(
        costs={
            codec.id: _cost(plan.runtime, codec, schemas[codec.format])
            for codec in select_codecs(RUNTIMES[plan.runtime], plan.codecs)
            if codec.format in schemas and not codec.transport
        }
    )


def _cost(runtime: str, codec: Codec, schema: Schema) -> Adoption:
    assert codec.format
    counted_as, library_bytes = SCALES[runtime]
    # Arrays as bytes change the schema, and not the library.
    plain = codec.id.removesuffix("-bytes")
    generated: int | None = 0
    if plain in _GENERATORS:
        generate = _GENERATORS[plain]
        generated = _unless_it_fails(lambda: _size(generate(schema))) if generate else None
    return Adoption(
        library_bytes=_unless_it_fails(partial(library_bytes, codec)),
        library_counted_as=counted_as,
        generated_bytes=generated,
        needs_schema=FORMATS[codec.format].language is not None,
        needs_compile_step=plain in _GENERATORS,
    )


def _size(files: Files) -> int:
    return sum(len(text.encode()) for text in files.values())


def _unless_it_fails(measure: Callable[[], int]) -> int | None:
    try:
        return measure()
    except (UnsupportedError, OSError, UnicodeError, subprocess.CalledProcessError):
        return None
