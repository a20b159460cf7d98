"""A run's project for Android, which a worker with the JVM runtime makes as it makes a kit."""

from datetime import UTC, datetime, timedelta

from sqlalchemy.orm import Session

from payloadbench.devices.kit import AndroidKit
from payloadbench.run import ACTIVE
from payloadbench.store.devices.kits import add_maker, is_reusable, kit_run
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.runs import get_run
from payloadbench.store.tables.devices import KitRow
from payloadbench.store.tasks import add_task
from payloadbench.store.workers import available_codecs

_KEPT_FOR = timedelta(days=1)
_NO_WORKER = (
    "No worker has the JVM runtime",
    "It generates the project's classes. Run `payloadbench setup --runtime jvm`, and start the "
    "worker again.",
)


def request_android_kit(session: Session, run_id: str) -> None:
    run = get_run(session, run_id, lock=True)
    latest = kit_run(session, run_id, "android-kit")
    if (
        latest
        and is_reusable(latest)
        and (latest.status in ACTIVE or session.get(KitRow, latest.id))
    ):
        return
    if not any(codec.runtime == "jvm" for codec in available_codecs(session)):
        raise ConflictError(*_NO_WORKER)
    until = datetime.now(UTC) + _KEPT_FOR
    maker = add_maker(session, run, "android-kit", "Project for Android", until)
    add_task(session, maker, "prepare", "jvm")


def android_kit(session: Session, run_id: str) -> AndroidKit | None:
    """None while a worker is making it."""
    maker = kit_run(session, run_id, "android-kit")
    if maker is None:
        raise NotFoundError("The run has no project for Android. Ask for one with POST.")
    if made := session.get(KitRow, maker.id):
        return AndroidKit.model_validate(made.kit)
    if maker.status in ACTIVE:
        return None
    if maker.error:
        raise ConflictError(maker.error["title"], maker.error["detail"])
    raise ConflictError(*_NO_WORKER)
