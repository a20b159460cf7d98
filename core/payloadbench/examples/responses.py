"""Study 5: a small and a large response, from the request to the parsed model on a phone."""

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job

_CODECS = ["*/json", "*/protobuf", "*/protobufjs", "*/gzip", "jvm/moshi", "jvm/protobuf-lite"]


def member(words: Words, index: int) -> Document:
    handle = words.word()
    return {
        "id": words.uuid(),
        "index": index,
        "isActive": words.random() < 0.5,
        "balance": round(words.uniform(1_000, 4_000), 2),
        "picture": words.url("avatars", ".png"),
        "age": words.randint(20, 70),
        "handle": handle,
        "company": words.title(1),
        "email": f"{handle}@example.com",
        "address": f"{words.randint(1, 999)} {words.title(1)} Street, {words.title(1)}",
        "about": words.paragraph(3),
        "registered": words.timestamp(),
        "latitude": round(words.uniform(-90, 90), 6),
        "longitude": round(words.uniform(-180, 180), 6),
        "tags": [words.text(1) for _ in range(5)],
        "groups": [{"id": number, "name": words.title(1)} for number in range(3)],
    }


def _large() -> Job:
    words = Words("members")
    return json_job("members.json", {"members": [member(words, n) for n in range(1_000)]}, _CODECS)


def _small() -> Job:
    words = Words("regions")
    regions = [{"id": n, "name": words.title(1), "capital": words.title(1)} for n in range(1, 48)]
    return json_job("regions.json", {"regions": regions}, _CODECS)


EXAMPLE = Example(
    "study-5",
    "Study 5: request to parsed model",
    "1,000 large records, or 47 small ones, in JSON and Protobuf, after an Android study.",
    "Choose Run on a device: a phone times real requests, shown beside the modelled time.",
    (Variant("large", "1,000 large records", _large), Variant("small", "47 small records", _small)),
)
