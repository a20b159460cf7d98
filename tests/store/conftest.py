import pytest

from payloadbench.limits import Limits
from payloadbench.results import RunOptions
from payloadbench.settings import Settings
from payloadbench.store.blobs import blob_of
from payloadbench.store.database import connect
from payloadbench.store.projects import ensure_project
from payloadbench.store.runs import InputFile, NewRun, create_run


@pytest.fixture
def db(database_url):
    database = connect(Settings(database_url=database_url))
    yield database
    database.kw["bind"].dispose()


@pytest.fixture
def add_run(db):
    """Queues a run, and returns its id."""

    def add(project="default", content=b"{}", file="a.json", options=None, **labels):
        with db.begin() as session:
            files = [InputFile("payload", file, blob_of(content))]
            project_id = ensure_project(session, project).id
            new = NewRun(project_id, files, RunOptions(profile="size", **options or {}), **labels)
            return create_run(session, new, Limits()).id

    return add
