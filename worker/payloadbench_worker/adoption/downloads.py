"""A run's Protobuf code for one language."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import partial

from pydantic import BaseModel

from payloadbench.formats.base import Schema
from payloadbench_worker.adoption import generators
from payloadbench_worker.child.frames import File
from payloadbench_worker.runtimes.jvm.toolbox import Files
from payloadbench_worker.runtimes.rust.toolbox import generate as generate_rust

_WRITERS: dict[str, Callable[[Schema], Files]] = {
    "java": lambda schema: generators.protoc(schema, "java"),
    "java-wire": partial(generators.wire, language="java"),
    # Google's Kotlin is a layer over its Java.
    "kotlin": lambda schema: generators.protoc(schema, "java", "kotlin"),
    "kotlin-wire": partial(generators.wire, language="kotlin"),
    "go": generators.go,
    "csharp": lambda schema: generators.protoc(schema, "csharp"),
    "python": lambda schema: generators.protoc(schema, "python", "pyi"),
    "ruby": lambda schema: generators.protoc(schema, "ruby"),
    "rust": lambda schema: generate_rust("prost", schema.compiled),
}


class Written(BaseModel):
    # The blob of source texts by file name, as JSON.
    file: str


def write_code(target: str, schema: Schema) -> Iterator[File | Written]:
    content = json.dumps(_WRITERS[target](schema)).encode()
    yield File(content)
    yield Written(file=hashlib.sha256(content).hexdigest())
