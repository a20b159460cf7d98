"""Takes advice in this process, as a tuned run would."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from payloadbench.prepare.events import Job
from payloadbench.results import RunOptions
from payloadbench.tuning.advising import advise
from payloadbench.tuning.patches import tuned_files
from payloadbench.tuning.types import StoredAdvice
from tests.support.prepared import prepare_job, uploads

SCHEMA_FORMATS = ["protobuf", "flatbuffers", "avro", "thrift-compact", "thrift-binary"]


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
                assert abs(sum(saves) - (old.bytes - new.bytes)) <= len(saves) / 2, old.format


def advised(payloads, schemas=None, **options):
    """`payloads` are files by name, or a list of messages."""
    payloads = {"data.jsonl": lines(payloads)} if isinstance(payloads, list) else payloads
    job = Job(uploads(payloads), uploads(schemas), RunOptions(**options))
    return Advised(job, advise(job))
