"""A run's kits: for browsers, and the project for Android, which needs the JVM runtime."""

from datetime import UTC, datetime, timedelta

from sqlalchemy.orm import Session

from payloadbench.devices.kit import AndroidKit, Kit
from payloadbench.store.errands import add_errand, errands_of, result_of
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.tables.work import ErrandRow
from payloadbench.store.workers import available_codecs

# A kit holds the libraries of the version that made it, so an old one is not handed on for ever.
_REUSED_FOR = timedelta(hours=1)


def request_kit(session: Session, run_id: str, until: datetime) -> None:
    """See to it that the locked run has a kit, or soon will, and that it lasts until `until`."""
    for latest in errands_of(session, "kit", [run_id])[:1]:
        # Links that are already out will be served by whichever kit is the latest.
        until = max(until, latest.expires_at or until)
        if _is_reusable(latest):
            latest.expires_at = until
            return
    add_errand(session, "kit", [run_id], until - datetime.now(UTC))


def kits_of(session: Session, run_id: str) -> list[Kit]:
    """Newest first. A browser may still be fetching the files of an older one."""
    made = errands_of(session, "kit", [run_id])
    return [Kit.model_validate(errand.result) for errand in made if errand.result]


def browser_kit(session: Session, run_id: str) -> Kit | None:
    """None while a worker is making the first."""
    if not (errands := errands_of(session, "kit", [run_id])):
        raise NotFoundError("The run has no kit. Make a device link for it.")
    made = result_of(next((errand for errand in errands if errand.result), errands[0]))
    return Kit.model_validate(made) if made else None


def request_android_kit(session: Session, run_id: str) -> None:
    if any(map(_is_reusable, errands_of(session, "android-kit", [run_id]))):
        return
    if not any(codec.runtime == "jvm" for codec in available_codecs(session)):
        raise ConflictError(
            "No worker has the JVM runtime",
            "It generates the project's classes. Run `payloadbench setup --runtime jvm`, and "
            "start the worker again.",
        )
    add_errand(session, "android-kit", [run_id], timedelta(days=1), route=("prepare", "jvm"))


def android_kit(session: Session, run_id: str) -> AndroidKit | None:
    """None while a worker is making it."""
    if not (errands := errands_of(session, "android-kit", [run_id])):
        raise NotFoundError("The run has no project for Android. Ask for one with POST.")
    return AndroidKit.model_validate(made) if (made := result_of(errands[0])) else None


def _is_reusable(errand: ErrandRow) -> bool:
    return not errand.error and errand.created_at > datetime.now(UTC) - _REUSED_FOR
