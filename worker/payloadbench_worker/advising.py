"""The errands that give a run its advice."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from pydantic import BaseModel
from sqlalchemy.orm import Session

from payloadbench.delivery.types import DeliveryOptions
from payloadbench.settings import Settings
from payloadbench.store.errands import errands_of
from payloadbench.store.runs import get_run, job_of
from payloadbench.store.tables.work import ErrandRow
from payloadbench.tuning.advising import advise
from payloadbench.tuning.delivered import delivered_advice, tuned_deliveries
from payloadbench.tuning.types import Sending, StoredAdvice


def gather_advice(
    session: Session, errand: ErrandRow, settings: Settings
) -> Callable[[], Iterator[BaseModel]]:
    job = job_of(session, get_run(session, errand.run_ids[0]), settings.limits)
    if errand.kind == "advice":
        return partial(_made, advise, job)
    # The advice came first, but may have expired since.
    stored = [each.result for each in errands_of(session, "advice", errand.run_ids) if each.result]
    advice = StoredAdvice.model_validate(stored[0]) if stored else None
    if errand.kind == "delivered-advice":
        return partial(
            _made, delivered_advice, job, Sending.model_validate_json(errand.argument), advice
        )
    return partial(
        _made, tuned_deliveries, job, DeliveryOptions.model_validate_json(errand.argument), advice
    )


def _made(work: Callable[..., BaseModel], *arguments: Any) -> Iterator[BaseModel]:
    yield work(*arguments)
