"""Takes advice in this process, as a tuned run would."""

import base64
import json
import uuid
from dataclasses import dataclass, replace
from functools import cached_property

from payloadbench.prepare.events import Job
from payloadbench.results import RunOptions
from payloadbench.tuning.advising import advise
from payloadbench.tuning.patches import tuned_files
from payloadbench.tuning.types import StoredAdvice
from payloadbench_worker.conductor.plan import Case
from tests.support.prepared import prepare_job, uploads

SCHEMA_FORMATS = ["protobuf", "flatbuffers", "avro", "thrift-compact", "thrift-binary"]
SCHEMA_FORMATS += ["capnproto", "capnproto-packed"]


def lines(documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


@dataclass
class Advised:
    job: Job
    advice: StoredAdvice

    def kinds(self, format_="protobuf"):
        return {each.path: each.kind for each in self.advice.items if each.format == format_}

    def texts(self, paths=None):
        return {file.path: file.text for file in tuned_files(self.advice, paths)}

    def taking(self, paths=None):
        return prepare_job(replace(self.job, edits=uploads(self.texts(paths))))

    @cached_property
    def untuned(self):
        return prepare_job(self.job)

    @cached_property
    def tuned(self):
        return self.taking()

    def cases(self, group):
        """The tuned run's, for the conductor, in the formats that have advice."""
        formats, tuned = {each.format for each in self.advice.items}, self.tuned
        bundles = [bundle for bundle in tuned.bundles if bundle.format in formats]
        return [Case(tuned.schemas[bundle.format], bundle, group) for bundle in bundles]

    def assert_kept(self):
        """The tuned run loses nothing more, is nowhere larger, and saves what was promised."""
        assert self.tuned.skipped == self.untuned.skipped
        for old, new in zip(self.untuned.encoded, self.tuned.encoded, strict=True):
            old, new = old.size, new.size
            assert (new.format, new.changes) == (old.format, old.changes)
            assert new.bytes <= old.bytes
            place = (old.payload, old.format)
            saves = [a.saves for a in self.advice.items if (a.payload, a.format) == place]
            if old.items is None:
                assert sum(saves) == old.bytes - new.bytes, old.format


def advised(payloads, schemas=None, **options):
    """`payloads` are files by name, or a list of messages."""
    payloads = {"data.jsonl": lines(payloads)} if isinstance(payloads, list) else payloads
    job = Job(uploads(payloads), uploads(schemas), RunOptions(**options))
    return Advised(job, advise(job))


def tuned_cases():
    """Each kind of tuned type, and some of them in lists, in maps and absent."""
    ids = [uuid.UUID(int=n * 7**44 % 2**128) for n in range(1, 25)]
    documents = [
        {
            "id": str(id_),
            "hash": id_.hex + "0a0b",
            "token": base64.b64encode(id_.bytes).decode(),
            "at": f"2026-03-01T09:00:{n:02}.125Z",
            "price": (n * 37 - 400) / 100,
            "serial": str(10**12 + n),
            "state": ["open", "in transit"][n % 2],
            "count": n,
            "seen": [str(id_)] * (n % 3),
            "sizes": ["S", "XL"],
            "rates": {f"{n}/a": n + 0.25},
            **({"due": "1970-01-01", "parent": str(id_)} if n % 2 else {}),
        }
        for n, id_ in enumerate(ids)
    ]
    found = advised(documents)
    assert len(set(found.kinds().values())) == 8
    return found.cases("tuned")
