"""A run's advice, and what is left of it under a delivery. Each is an errand."""

from sqlalchemy.orm import Session

from payloadbench.delivery.types import Deliveries, DeliveryOptions
from payloadbench.run import ACTIVE
from payloadbench.store.errands import worked_out
from payloadbench.store.runs import get_run
from payloadbench.tuning.types import AdviceList, Sending, StoredAdvice

_SPLIT = "Each endpoint's own run has the advice for it."


def advice_of(session: Session, run_id: str) -> StoredAdvice | None:
    """None while it is being worked out, here and below."""
    run = get_run(session, run_id)
    if run.options.get("split"):
        return StoredAdvice(notes=[_SPLIT])
    if run.encoder_version is None:
        return None if run.status in ACTIVE else StoredAdvice()
    return worked_out(session, "advice", [run_id], StoredAdvice)


def delivered_advice_of(session: Session, run_id: str, sending: Sending) -> AdviceList | None:
    advice = advice_of(session, run_id)
    if advice is None or not advice.items or sending.is_plain:
        return advice
    return worked_out(session, "delivered-advice", [run_id], AdviceList, sending.model_dump_json())


def tuned_deliveries_of(
    session: Session, run_id: str, options: DeliveryOptions
) -> Deliveries | None:
    advice = advice_of(session, run_id)
    if advice is None or not advice.items:
        return Deliveries(options=options) if advice else None
    return worked_out(session, "tuned-deliveries", [run_id], Deliveries, options.model_dump_json())
