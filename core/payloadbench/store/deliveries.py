"""A run's deliveries. Its own task stores the usual ones, and others are an errand."""

from collections.abc import Iterable

from sqlalchemy import func
from sqlalchemy.orm import Session

from payloadbench.delivery.types import DeliveryOptions, StoredDeliveries
from payloadbench.run import ACTIVE
from payloadbench.store.blobs import blob_of, store_blobs
from payloadbench.store.errands import worked_out
from payloadbench.store.runs import get_run
from payloadbench.store.tables.work import ErrandRow


def save_deliveries(
    session: Session, run_id: str, found: StoredDeliveries, dictionaries: Iterable[bytes]
) -> None:
    """As an errand that is already done, and lasts as long as the run."""
    store_blobs(session, blobs := list(map(blob_of, dictionaries)))
    done = ErrandRow(kind="deliveries", run_ids=[run_id], argument="", ended_at=func.now())
    done.result, done.blob_ids = found.model_dump(mode="json"), [blob.id for blob in blobs]
    session.add(done)


def deliveries_of(
    session: Session, run_id: str, options: DeliveryOptions
) -> StoredDeliveries | None:
    """None while they are being worked out. Asks for them, if the run lacks them."""
    run = get_run(session, run_id)
    if run.encoder_version is None and run.status in ACTIVE:
        return None
    if not run.payloads or run.options.get("split"):
        return StoredDeliveries(options=options)
    argument = "" if options == DeliveryOptions() else options.model_dump_json()
    return worked_out(session, "deliveries", [run_id], StoredDeliveries, argument)
