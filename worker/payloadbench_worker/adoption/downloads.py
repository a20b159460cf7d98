"""The task that generates a run's Protobuf code for one language."""

from collections.abc import Callable, Iterator
from functools import partial

from pydantic import BaseModel
from sqlalchemy.orm import Session

from payloadbench.formats.base import Schema
from payloadbench.store.encodings import load_schemas
from payloadbench.store.generated_code import Target, save_code, target_of
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import TaskRow
from payloadbench.store.tasks import finish_task
from payloadbench_worker.adoption import generators
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.runtimes.jvm.toolbox import Files

_WRITERS: dict[Target, Callable[[Schema], Files]] = {
    "java": lambda schema: generators.protoc(schema, "java"),
    "java-wire": partial(generators.wire, language="java"),
    # Google's Kotlin is a layer over its Java.
    "kotlin": lambda schema: generators.protoc(schema, "java", "kotlin"),
    "kotlin-wire": partial(generators.wire, language="kotlin"),
    "go": generators.go,
    "csharp": lambda schema: generators.protoc(schema, "csharp"),
    "python": lambda schema: generators.protoc(schema, "python", "pyi"),
    "ruby": lambda schema: generators.protoc(schema, "ruby"),
}


class Written(BaseModel):
    files: dict[str, str]


def generate_code(attempt: Attempt) -> None:
    events = attempt.in_child(
        write_code,
        attempt.write(_begin),
        (Written,),
        seconds=attempt.settings.prepare_seconds,
        setting="PAYLOADBENCH_PREPARE_SECONDS",
    )
    for event in events:
        attempt.write(partial(_store, event))
    attempt.write(finish_task)


def write_code(order: tuple[Target, Schema]) -> Iterator[Written]:
    target, schema = order
    yield Written(files=_WRITERS[target](schema))


def _begin(session: Session, maker: RunRow, _: TaskRow) -> tuple[Target, Schema]:
    assert maker.rerun_of is not None
    return target_of(maker), load_schemas(session, maker.rerun_of)["protobuf"]


def _store(event: Written, session: Session, maker: RunRow, _: TaskRow) -> None:
    save_code(session, maker, event.files)
