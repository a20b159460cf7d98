"""Storing what devices push, and renaming or removing a device."""

import hashlib

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from payloadbench.devices.checking import Checked, Target, check_push
from payloadbench.devices.results_pb2 import Push, Receipt
from payloadbench.errors import InputError, LimitError
from payloadbench.results import Environment, Measurement, Skipped
from payloadbench.store.devices.links import spend_push
from payloadbench.store.devices.readiness import require_encoded
from payloadbench.store.encodings import encodings_of
from payloadbench.store.errors import NotFoundError
from payloadbench.store.reports import Report, save_report
from payloadbench.store.runs import get_run
from payloadbench.store.tables.devices import PushRow
from payloadbench.store.tables.results import ReportRow
from payloadbench.store.tokens import digest

# These keep a run's page loadable, whatever is pushed to it.
MAX_DEVICES = 200
MAX_MEASUREMENTS = 5_000
MAX_SAMPLES = 200_000

_PREFIX = "device:"


def store_push(session: Session, run_id: str, push: Push, link_id: str | None = None) -> Receipt:
    """Adds a push to a run, all or nothing. `link_id` is the device link that it came through."""
    require_encoded(get_run(session, run_id))
    checked = check_push(push, targets_of(session, run_id))
    content = hashlib.sha256(push.SerializeToString(deterministic=True)).hexdigest()
    # Checking is the slow part, and needs no lock. From here, pushes to one run take turns.
    run = get_run(session, run_id, lock=True)
    if earlier := session.get(PushRow, (run_id, digest(push.push_id))):
        if earlier.content != content:
            raise InputError(
                "The pushId was used for other results",
                f"pushId: {push.push_id!r} is stored with other content. Send a new pushId.",
            )
        return _receipt(earlier, repeated=True)
    if link_id:
        spend_push(session, link_id)
    _merge(session, run_id, checked)
    run.version += 1
    row = PushRow(
        run_id=run_id,
        push=digest(push.push_id),
        content=content,
        environment=checked.environment.id,
        measurements=len(checked.measurements),
    )
    session.add(row)
    return _receipt(row, repeated=False)


def targets_of(session: Session, run_id: str) -> list[Target]:
    return [
        # A blob's id is its content's SHA-256.
        Target(
            row.payload, row.items, row.format, row.messages_blob, row.size["fidelity"] == "lossy"
        )
        for row in encodings_of(session, run_id)
    ]


def rename_device(session: Session, run_id: str, environment_id: str, label: str) -> Environment:
    row = _device_to_change(session, run_id, environment_id)
    row.environment = {**(row.environment or {}), "label": label}
    return Environment.model_validate(row.environment)


def remove_device(session: Session, run_id: str, environment_id: str) -> None:
    session.delete(_device_to_change(session, run_id, environment_id))


def _device_to_change(session: Session, run_id: str, environment_id: str) -> ReportRow:
    get_run(session, run_id, lock=True).version += 1
    row = session.get(ReportRow, (run_id, _PREFIX + environment_id, 0))
    if row is None:
        raise NotFoundError(f"This run has no device {environment_id!r}.")
    return row


def _merge(session: Session, run_id: str, new: Checked) -> None:
    source = _PREFIX + new.environment.id
    report = Report(new.environment, new.measurements, new.skipped)
    if row := session.get(ReportRow, (run_id, source, 0)):
        report = _updated(row, new)
    else:
        devices = ReportRow.run_id == run_id, ReportRow.source.startswith(_PREFIX)
        count = session.scalars(select(func.count()).where(*devices)).one()
        _check(count + 1, MAX_DEVICES, "devices in one run")
    _check(len(report.measurements) + len(report.skipped), MAX_MEASUREMENTS, "results a device")
    _check(sum(len(each.samples) for each in report.measurements), MAX_SAMPLES, "samples a device")
    save_report(session, run_id, source, report)


def _updated(row: ReportRow, new: Checked) -> Report:
    old = Environment.model_validate(row.environment)
    environment = new.environment.model_copy(
        update={
            # The owner may have renamed it.
            "label": old.label,
            "runtime": old.runtime or new.environment.runtime,
            "libraries": old.libraries | new.environment.libraries,
        }
    )
    if "HTTP version" in old.details:
        environment.details.setdefault("HTTP version", old.details["HTTP version"])
    refiled = {each.origin for each in new.measurements if each.origin}
    kept = [m for m in map(Measurement.model_validate, row.measurements) if m.origin not in refiled]
    measurements = {(*_case(each), each.metric): each for each in (*kept, *new.measurements)}
    mentioned = {_case(each) for each in new.measurements} | {_case(each) for each in new.skipped}
    skipped = [s for s in map(Skipped.model_validate, row.skipped) if _case(s) not in mentioned]
    return Report(environment, list(measurements.values()), skipped + new.skipped)


def _case(result: Measurement | Skipped) -> tuple[object, ...]:
    return result.payload, result.items, result.format, result.codec


def _check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError("Over a limit", f"The push would go over the limit of {limit:,} {what}.")


def _receipt(row: PushRow, *, repeated: bool) -> Receipt:
    return Receipt(environment=row.environment, measurements=row.measurements, repeated=repeated)
