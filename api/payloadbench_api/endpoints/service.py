"""A split run's table, from no more than its reader may see."""

from payloadbench.analysis.endpoints import Endpoint, Endpoints, endpoint_table
from payloadbench.analysis.types import Question
from payloadbench.run import Run
from payloadbench.splitting.types import LeftOut, Part
from payloadbench.store.errors import NotFoundError
from payloadbench.store.family import parts_of
from payloadbench.store.reading import why_not_encoded
from payloadbench.store.runs import get_run
from payloadbench.store.shares import PART_MARK
from payloadbench.store.tables.runs import RunRow
from payloadbench_api.views import RunView


def run_and_table(view: RunView, question: Question) -> tuple[Run, Endpoints]:
    # The parts are read first, so that one which has ended has all its sizes in the run.
    with view.db.begin() as session:
        left_out = list(map(LeftOut.model_validate, get_run(session, view.id).left_out or []))
        parts = parts_of(session, view.id)
    run = view.run()
    if not run.options.split:
        raise NotFoundError("This run was not split. Run it again with split=endpoint.")
    rows = [_row(view, part) for part in parts]
    return run, endpoint_table(run, rows, view.redactor.left_out(left_out), question)


def _row(view: RunView, run: RunRow) -> Endpoint:
    assert run.part
    name, error = view.redactor.payload(run.part["name"]), why_not_encoded(run)
    shared = view.shared_url and f"{view.shared_url}{PART_MARK}{run.id}"
    return Endpoint(
        **dict(view.redactor.part(Part.model_validate(run.part), name)),
        run=run.id,
        url=shared or f"{view.site.url}/runs/{run.id}",
        name=name,
        status=run.status,
        profile=run.options["profile"],
        error=error and view.redactor.reason(error),
    )
