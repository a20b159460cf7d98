"""A run that is deleted between any two of a request's statements."""

import threading
from contextlib import suppress
from itertools import count

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import OperationalError

from payloadbench.store.runs import delete_runs
from tests.support.api import API, run_to_end


class Deleter:
    """Deletes the run just before a request's statement of that number."""

    def __init__(self, stack, run_id, number):
        self.stack, self.run_id, self.left = stack, run_id, number
        self.deleted = False

    def __call__(self, *_):
        # The worker has connections of its own, so only the request's statements get here.
        self.left -= 1
        if self.left == -1:
            thread = threading.Thread(target=self.delete)
            thread.start()
            thread.join()

    def delete(self):
        # A request that holds the run's lock makes a deletion wait until it is done.
        with suppress(OperationalError), self.stack.database.begin() as session:
            session.execute(text("SET LOCAL lock_timeout = 50"))
            delete_runs(session, [self.run_id])
            self.deleted = True


@pytest.mark.slow
@pytest.mark.parametrize("route", ["GET /exports/json", "GET /schemas/protobuf", "POST /cancel"])
def test_the_answer_is_whole_or_not_found(stack, route):
    method, path = route.split()
    engine, run, statuses = stack.database.kw["bind"], None, set()
    # The first statements only find out who asks.
    for number in count(2):
        run = run or run_to_end(stack.client, {"a.json": '{"a": 1}'})
        deleter = Deleter(stack, run["id"], number)
        event.listen(engine, "before_cursor_execute", deleter)
        try:
            reply = stack.client.request(method, f"{API}/runs/{run['id']}{path}", json={})
        finally:
            event.remove(engine, "before_cursor_execute", deleter)
        statuses.add(reply.status_code)
        if path == "/cancel" and reply.is_success:
            assert reply.json()["sizes"] == run["sizes"]
        if deleter.left >= 0:
            break
        run = None if deleter.deleted else run
    assert statuses == {200, 404}
