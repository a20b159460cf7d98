"""Runs the conductor on files, without a database."""

import json
import random
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from payloadbench_worker.conductor.budget import Budget
from payloadbench_worker.conductor.conduct import conduct
from payloadbench_worker.conductor.events import Dropped, Measured
from payloadbench_worker.conductor.plan import Case, Plan, select_codecs
from payloadbench_worker.conductor.round import Round
from payloadbench_worker.conductor.staging import Stage
from tests.support.prepared import prepare_files

WORDS = ["amber", "brook", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "naïve"]


def people(count):
    """A seeded JSON document of about 200 bytes a record."""
    generator = random.Random(count)

    def text(words):
        return " ".join(generator.choices(WORDS, k=words))

    records = [
        {
            "id": generator.randrange(1, 10**9),
            "name": text(2),
            "active": generator.random() < 0.5,
            "score": round(generator.uniform(1, 100), 3),
            "about": text(8),
            "tags": generator.choices(WORDS, k=3),
            "home": {"city": text(1), "zip": generator.randrange(1, 10**5)},
        }
        for _ in range(count)
    ]
    return json.dumps({"people": records}, separators=(",", ":"), ensure_ascii=False)


def cases_of(payloads, schemas=None, group="", **options):
    """A case for each format of each payload. Files are given as {name: text or bytes}."""
    prepared = prepare_files(payloads, schemas, **options)
    return [Case(prepared.schemas[bundle.format], bundle, group) for bundle in prepared.bundles]


@dataclass
class Outcome:
    events: list = field(default_factory=list)
    # The latest of each, by group, payload, codec, format and metric.
    latest: dict = field(default_factory=dict)

    @property
    def skipped(self):
        return [event.skipped for event in self.events if isinstance(event, Dropped)]

    def all(self, group=None, **wanted):
        return [
            measurement
            for key, measurement in self.latest.items()
            if group in (None, key[0])
            and all(getattr(measurement, name) == value for name, value in wanted.items())
        ]

    def one(self, codec, metric, **wanted):
        [found] = self.all(codec=codec, metric=metric, **wanted)
        return found


def measure(runtime, cases, *, until=None, **options):
    """Conduct a plan: to its end, or until the metric `until` has its first figure."""
    outcome = Outcome()
    with closing(conduct(Plan(runtime.id, cases, **options), runtime)) as events:
        for event in events:
            # Each group's figures come in an event of their own.
            if until and not isinstance(event, Measured) and outcome.all(metric=until):
                break
            outcome.events.append(event)
            for each in event.measurements if isinstance(event, Measured) else ():
                outcome.latest[event.group, each.payload, each.codec, each.format, each.metric] = (
                    each
                )
    return outcome


def verify(runtime, cases, codecs=()):
    """Verify without timing. Gives the reasons for skips and for losses, by group and codec."""
    plan = Plan(runtime.id, cases)
    with TemporaryDirectory() as folder:
        stage = Stage(plan, runtime, Path(folder))
        events = list(stage.add(*select_codecs(runtime, codecs)))
        assert stage.trials
        with closing(Round(runtime, "standard", stage.trials, Budget(3600))) as current:
            events += [*current.start(), *current.verify()]
    skips = {(e.group, e.skipped.codec): e.skipped.reason for e in events if isinstance(e, Dropped)}
    losses = {(t.case.group, t.codec.id): t.losses for t in stage.trials if t.losses}
    return skips, losses
