"""Keeping what a slow compiler makes. A stand-in takes the compiler's place."""

import copy
import json
import pickle
from dataclasses import replace
from unittest import mock

from sqlalchemy.orm import sessionmaker

from payloadbench.store.compiled import save_compiled
from payloadbench.store.database import open_engine
from payloadbench.store.runs import get_run
from payloadbench_worker.conductor.events import Compiled
from payloadbench_worker.conductor.plan import Plan
from payloadbench_worker.conductor.staging import Stage
from payloadbench_worker.measuring import with_compiled
from payloadbench_worker.runtimes.registry import RUNTIMES
from tests.support.api import API, run_to_end
from tests.support.measuring import cases_of


def plan_of(document):
    return Plan("python", cases_of({"a.json": json.dumps(document)}))


def stage(plan, folder, **changes):
    """Returns the program, and whether the compiler ran. A child gets a copy of the plan."""
    runtime = copy.copy(RUNTIMES["python"])
    runtime.compile = mock.Mock(side_effect=lambda _, made: (made / "program").touch(0o700))
    [codec] = [each for each in runtime.codecs() if each.id == "python/json"]
    staged = Stage(pickle.loads(pickle.dumps(plan)), runtime, folder)
    events = staged.add(replace(codec, slow_to_compile=True, **changes))
    [made] = [event for event in events if isinstance(event, Compiled)]
    [program] = folder.glob("*/program")
    assert program.stat().st_mode & 0o777 == 0o700
    return made, runtime.compile.called


def test_a_program_serves_its_schema_and_project_until_its_runs_are_gone(stack, tmp_path):
    engine = open_engine(stack.database_url)
    database = sessionmaker(engine)
    projects = ("compiled", "compiled", "compiled-elsewhere")
    first, later, other = (run_to_end(stack.client, project=name)["id"] for name in projects)

    def given(run_id, document):
        with database.begin() as session:
            return with_compiled(session, get_run(session, run_id), plan_of(document))

    made, compiled = stage(given(first, {"id": 1}), tmp_path / "new")
    assert compiled
    with database.begin() as session:
        save_compiled(session, first, made.schema_key, made.program_key, made.archive)

    known = given(later, {"id": 2})
    assert stage(known, tmp_path / "known") == (made, False)
    assert stage(known, tmp_path / "newer library", version="9")[1]
    assert not given(later, {"id": "text"}).compiled
    assert not given(other, {"id": 2}).compiled
    stack.client.delete(f"{API}/runs/{first}").raise_for_status()
    assert not given(later, {"id": 2}).compiled
    engine.dispose()
