"""Measuring deliveries as an errand on a stored run."""

from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy.orm import Session

from payloadbench.delivery.measure import MOST_MESSAGES
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import DeliveryOptions, StoredDeliveries
from payloadbench.results import RunOptions, Size
from payloadbench.settings import Settings
from payloadbench.store.blobs import read_blob
from payloadbench.store.encodings import encodings_of, message_spans
from payloadbench.store.runs import get_run
from payloadbench.store.tables.work import ErrandRow
from payloadbench_worker.child.frames import File
from payloadbench_worker.compressing import measure_deliveries


def gather_deliveries(
    session: Session, errand: ErrandRow, _: Settings
) -> Callable[[], Iterator[File | StoredDeliveries]]:
    levels = RunOptions.model_validate(get_run(session, errand.run_ids[0]).options).levels
    survey = Survey(levels, DeliveryOptions.model_validate_json(errand.argument or "{}"))
    for row in encodings_of(session, errand.run_ids[0]):
        # One more than can be measured, which shows that the payload goes on.
        spans = message_spans(row)[: MOST_MESSAGES + 1]
        joined = read_blob(session, row.messages_blob, spans[-1][1])
        survey.add(Size.model_validate(row.size), [joined[start:end] for start, end in spans])
    return partial(_measure, survey)


def _measure(survey: Survey) -> Iterator[File | StoredDeliveries]:
    found, dictionaries = measure_deliveries(survey)
    yield from map(File, dictionaries)
    yield found
