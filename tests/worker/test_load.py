"""Large payloads, and runs that no worker is there for."""

import json
import os
import threading
from datetime import timedelta

import pytest

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.types import Question
from payloadbench.compression import Levels
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import DeliveryOptions
from payloadbench.examples.parcels import scans
from payloadbench.model import documents
from payloadbench.prepare.events import Encoded, Job, Read
from payloadbench.results import RunOptions
from payloadbench.run import Run
from payloadbench.store.claims import SMALL_RUN_BYTES, claim_task
from payloadbench.store.runs import get_run
from payloadbench.store.tables.work import TaskRow, WorkerRow
from payloadbench.store.tasks import add_task, finish_task, tasks_of
from payloadbench.store.workers import report_alive, report_stopped
from payloadbench_worker import compressing, preparing
from payloadbench_worker.app import assemble
from payloadbench_worker.helpers import Helpers
from payloadbench_worker.sizing import Compressed, prepare_sizes
from tests.support.api import get, post, run_to_end, submit
from tests.support.prepared import prepare_files, uploads
from tests.support.stack import eventually

HOUR = timedelta(hours=1)
FILES = {"scans.jsonl": "\n".join(map(json.dumps, scans(50)))}
LOSSY_PROTO = 'syntax = "proto3"; message A { float n = 1; }'


def test_sizes_come_uncompressed_first_and_end_the_same(monkeypatch):
    monkeypatch.setattr(compressing, "_SLICE", 20_000)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    levels, first, later = Levels(gzip=1, zstd=9, brotli=2), [], []
    for event in prepare_sizes(Job(uploads(FILES), options=RunOptions(levels=levels))):
        if isinstance(event, Encoded):
            first.append(event.size.model_copy(deep=True))
        elif isinstance(event, Compressed):
            later.append(event.size)
    assert later == [each.size for each in prepare_files(FILES, levels=levels).encoded]
    assert first == [size.model_copy(update={"compressed": {}}) for size in later]


def test_a_helper_that_fails_or_dies_gives_no_result():
    with Helpers() as helpers:
        with pytest.raises(ValueError, match="seven"):
            helpers.map(int, ["1", "seven"])
        with pytest.raises(MemoryError):
            helpers.map(os._exit, [1])


def test_helpers_give_the_same_deliveries(monkeypatch):
    monkeypatch.setattr(compressing, "_SLICE", 20_000)
    survey = Survey(Levels(zstd=7), DeliveryOptions(key_bytes=8))
    for each in prepare_files({"a.jsonl": "\n".join(map(json.dumps, scans(120)))}).encoded[:3]:
        survey.add(each.size, each.bundle.messages)
    untimed = {"items": {"__all__": {"compress_ns", "decompress_ns"}}}
    here, there = (
        (found.model_dump(exclude=untimed), dictionaries)
        for found, dictionaries in (survey.measure(), compressing.measure_deliveries(survey))
    )
    assert len(here[1]) == 3
    assert here == there


def test_a_run_stores_the_sizes_that_follow(stack):
    lines = [str(number) for number in range(2100)]
    assert compressing.is_long([b""] * len(lines))
    run = Run.model_validate(run_to_end(stack.client, {"numbers.jsonl": "\n".join(lines)}))
    assert all(size.compressed.keys() == {"gzip", "zstd", "brotli"} for size in run.sizes)
    rows = get(stack.client, f"/runs/{run.id}/deliveries")["items"]
    assert run.sizes[0].compressed["gzip"] == rows[1]["bytes"] == run.sizes[0].bytes + 20 * 2100

    # As the run was meanwhile, or is for good if it was cancelled then.
    for size in run.sizes[1:]:
        size.compressed = {}
    for compression in ("none", "gzip"):
        assert analyse(run, Question(compression=compression)).verdict.headline
    survey = Survey(Levels())
    survey.add(run.sizes[1], [b"a"] * 2100)
    found, _ = survey.measure()
    assert [row.compression for row in found.items if row.delivery == "single"] == ["none"]


def test_the_time_left_counts_encoding_and_compressing():
    tally, task = preparing._Tally(), TaskRow()
    tally.count(Read([], [], [], [], expected=2))
    for each in prepare_files(FILES).encoded[:2]:
        each.size.compressed = {}
        tally.count(each)
    tally.count(Compressed(each.size))
    tally.read_at -= 3000
    tally.show(task)
    assert (task.label, task.fraction) == ("Compressing: 1 of 2 sizes", 0.75)
    assert task.seconds_left == pytest.approx(1000, rel=0.05)


@pytest.fixture
def unattended(light_stack):
    with light_stack(runtimes=()) as running:
        yield running


def test_a_small_run_passes_large_ones_that_fill_the_slots(unattended):
    context, [lane], _ = assemble(unattended.settings, ["prepare"])
    large = [submit(unattended.client, {"a.json": " " * (SMALL_RUN_BYTES + 1)}) for _ in range(3)]
    small, begun, threads = submit(unattended.client), [], []

    def task(attempt):
        begun.append(attempt.claim.run_id)
        context.stopping.wait()

    lane.task = task
    lane.children.close()
    try:
        for count in range(3):
            threads.append(threading.Thread(target=lane.drain))
            threads[-1].start()
            eventually(lambda count=count: len(begun) > count, "a task to begin")
        assert begun == [run["id"] for run in (*large[:2], small)]
        assert not lane.has_room
    finally:
        context.stopping.set()
        for thread in threads:
            thread.join()
        context.database.kw["bind"].dispose()


def test_a_run_says_when_no_worker_is_there_for_it(unattended):
    client, run_id = unattended.client, submit(unattended.client, profile="quick")["id"]
    shared = "/shared/" + post(client, f"/runs/{run_id}/shares")["token"]
    worker = WorkerRow(
        id="w", host="h", version="1", queues=["prepare"], codecs=[], sandboxed=False
    )

    def progress(path=f"/runs/{run_id}"):
        return get(client, path)["progress"]

    assert progress()["stalled"].startswith("No worker is running. ")
    with unattended.database.begin() as session:
        report_alive(session, worker, HOUR)
        claim_task(session, "prepare", (), "w", HOUR)
        tasks_of(session, run_id)[0].seconds_left = 30
    assert (progress()["stalled"], progress()["seconds_left"]) == (None, 30)

    # Its task stays claimed, as after `kill -9`.
    with unattended.database.begin() as session:
        report_stopped(session, "w")
    for found in (progress(), progress(shared)):
        assert (found["stage"], found["seconds_left"]) == ("waiting", None)
        assert "`payloadbench worker`" in found["stalled"]

    with unattended.database.begin() as session:
        report_alive(session, worker, HOUR)
        add_task(session, run := get_run(session, run_id), "measure", "jvm")
        finish_task(session, run, tasks_of(session, run_id)[0])
    assert "for the measure queue" in progress()["stalled"]
    worker.id, worker.queues = "other", ["measure"]
    with unattended.database.begin() as session:
        report_alive(session, worker, HOUR)
    assert "has jvm" in progress()["stalled"]


@pytest.mark.parametrize(
    ("payloads", "schemas"),
    [
        ({"a.jsonl": '{"n":1}\n{"n":0.1,"x":"\\u0001"}\n{"x":2}'}, {"a.proto": LOSSY_PROTO}),
        # The second message has a tag, and the third has a number as a key.
        ({"a.cbor": bytes.fromhex("a1616101 a16161d9123402 a10102")}, {}),
        ({"a.bin": bytes.fromhex("050d0000803f 021801 050d00000040")}, {"a.proto": LOSSY_PROTO}),
    ],
    ids=["losses", "marks", "own bytes"],
)
def test_working_in_parts_changes_no_result(monkeypatch, payloads, schemas):
    whole = prepare_files(payloads, schemas).encoded
    assert whole[0].size.messages == 3
    assert any(each.size.changes for each in whole)
    monkeypatch.setattr(documents, "_SLICE", 1)
    assert prepare_files(payloads, schemas).encoded == whole
