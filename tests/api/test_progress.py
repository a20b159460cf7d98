"""A run's progress agrees with its status."""

from payloadbench.settings import Settings
from payloadbench.store.database import connect
from payloadbench.store.progress import progress_of
from payloadbench.store.runs import get_run
from tests.support.api import run_to_end


def test_a_run_that_ends_while_it_is_read_still_has_progress(stack):
    run = run_to_end(stack.client)
    with connect(Settings(database_url=stack.database_url)).begin() as session:
        row = get_run(session, run["id"])
        assert progress_of(session, row) is None
        # As a reader holds it who came just before the last task's commit.
        session.expunge(row)
        row.status = "running"
        progress = progress_of(session, row)
    assert (progress.label, progress.fraction) == ("Finishing", 1)
