"""The task that does an errand, and the table of their kinds."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import call

from pydantic import BaseModel
from sqlalchemy.orm import Session

from payloadbench.delivery.types import Deliveries, StoredDeliveries
from payloadbench.devices.kit import AndroidKit, Kit
from payloadbench.evolution.types import Compatibility
from payloadbench.results import RunOptions
from payloadbench.settings import Settings
from payloadbench.store.blobs import blob_of, store_blobs
from payloadbench.store.encodings import load_prepared, load_schemas
from payloadbench.store.runs import get_run
from payloadbench.store.tables.runs import RunRow
from payloadbench.store.tables.work import ErrandKind, ErrandRow, TaskRow
from payloadbench.store.tasks import finish_task
from payloadbench.tuning.types import AdviceList, StoredAdvice
from payloadbench_worker.adoption.downloads import Written, write_code
from payloadbench_worker.advising import gather_advice
from payloadbench_worker.android.project import make_project
from payloadbench_worker.attempts import Attempt
from payloadbench_worker.child.frames import File
from payloadbench_worker.conductor.plan import Case, Plan
from payloadbench_worker.delivering import gather_deliveries
from payloadbench_worker.evolving import gather_change
from payloadbench_worker.measuring import with_compiled
from payloadbench_worker.runtimes.js.kit import make_kit

# Called in the child, so it must pickle. It yields any files, and then its result.
Work = Callable[[], Iterable[File | BaseModel]]


def _kit(session: Session, errand: ErrandRow, _: Settings) -> Work:
    prepared = load_prepared(session, errand.run_ids[0])
    return partial(make_kit, prepared.schemas, prepared.bundles)


def _android_kit(session: Session, errand: ErrandRow, settings: Settings) -> Work:
    prepared = load_prepared(session, errand.run_ids[0])
    cases = [Case(prepared.schemas[bundle.format], bundle) for bundle in prepared.bundles]
    run = get_run(session, errand.run_ids[0])
    levels = RunOptions.model_validate(run.options).levels
    plan = Plan("jvm", cases, levels=levels, budget_seconds=settings.prepare_seconds)
    return partial(make_project, with_compiled(session, run, plan))


def _code(session: Session, errand: ErrandRow, _: Settings) -> Work:
    schema = load_schemas(session, errand.run_ids[0])["protobuf"]
    return partial(write_code, errand.argument, schema)


# For each kind: what gathers its work from the database, and the type of its result.
ERRANDS: dict[ErrandKind, tuple[Callable[[Session, ErrandRow, Settings], Work], type]] = {
    "kit": (_kit, Kit),
    "android-kit": (_android_kit, AndroidKit),
    "code": (_code, Written),
    "compatibility": (gather_change, Compatibility),
    "deliveries": (gather_deliveries, StoredDeliveries),
    "advice": (gather_advice, StoredAdvice),
    "delivered-advice": (gather_advice, AdviceList),
    "tuned-deliveries": (gather_advice, Deliveries),
}


def do_errand(attempt: Attempt) -> None:
    def begin(session: Session, _: RunRow, task: TaskRow) -> tuple[Work, type]:
        assert task.errand
        gather, result_type = ERRANDS[task.errand.kind]
        return gather(session, task.errand, attempt.settings), result_type

    work, result_type = attempt.write(begin)
    seconds, setting = attempt.settings.prepare_seconds, "PAYLOADBENCH_PREPARE_SECONDS"
    made: Iterable[File | BaseModel] = attempt.in_child(
        call, work, (File, result_type), seconds=seconds, setting=setting
    )
    for event in made:
        attempt.write(partial(_store, event))


def _store(event: File | BaseModel, session: Session, run: RunRow, task: TaskRow) -> None:
    assert task.errand
    if isinstance(event, File):
        store_blobs(session, [blob := blob_of(event.content)])
        task.errand.blob_ids = [*task.errand.blob_ids, blob.id]
    else:
        task.errand.result = event.model_dump(mode="json")
        finish_task(session, run, task)
