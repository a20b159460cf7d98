"""Small events in which a binary format wins one by one, and loses its lead in batches."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from payloadbench.examples.example import Example, Variant
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job, Upload

_STAGES = ("label_created", "picked_up", "arrived_at_depot", "out_for_delivery", "delivered")


def scans(count: int) -> Iterator[Document]:
    words = Words("parcels")
    depots = [words.title(1) for _ in range(12)]
    scanners = [words.uuid() for _ in range(200)]
    time = datetime(2025, 11, 24, 6, tzinfo=UTC)
    for _ in range(count):
        time += timedelta(milliseconds=words.randrange(2_000))
        yield {
            "scanId": words.uuid(),
            "scannedAt": time.isoformat(timespec="milliseconds"),
            "scannerId": words.choice(scanners),
            "trackingNumber": f"PB{words.randrange(10**10):010}",
            "stage": words.choices(_STAGES, (2, 2, 6, 2, 2))[0],
            "depot": words.choice(depots),
            "service": words.choice(("standard", "standard", "express", "next_day")),
            "weightKilograms": round(words.lognormvariate(0.3, 0.9), 2),
            "deliveryAttempts": words.choice((0, 0, 0, 1, 2)),
            "signatureRequired": words.random() < 0.2,
        }


def _job() -> Job:
    lines = "".join(json.dumps(scan, separators=(",", ":")) + "\n" for scan in scans(2_000))
    return Job([Upload("scans.jsonl", lines.encode())])


EXAMPLE = Example(
    "parcels",
    "Events on Kafka",
    "Two thousand parcel scans of about 300 bytes each, as JSON Lines.",
    "One by one, binary formats take half of JSON's bytes. Say that they travel by Kafka, and see "
    "that lead go.",
    (Variant("scans", "2,000 scans", _job),),
)
