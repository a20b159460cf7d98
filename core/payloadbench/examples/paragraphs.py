"""Study 1: lists of paragraphs, as a 2016 comparison on Android measured."""

from functools import partial

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.prepare.events import Job

_CODECS = [
    *("*/json", "*/protobuf", "*/protobufjs", "*/msgpack*", "*/*xml*", "*/gzip"),
    *("jvm/jackson", "jvm/jackson-jr", "jvm/moshi", "jvm/wire"),
]


def _job(sweep: list[int]) -> Job:
    words = Words("paragraphs")
    paragraphs = [words.paragraph(words.randint(3, 8)) for _ in range(max(sweep))]
    return json_job("paragraphs.json", {"paragraphs": paragraphs}, _CODECS, sweep)


EXAMPLE = Example(
    "study-1",
    "Study 1: paragraphs of text",
    "50 to 500 random paragraphs in XML, JSON, MessagePack and Protobuf, after an Android study.",
    "Text is the same bytes in every format, so look at decode time, and at what gzip adds to it.",
    (
        Variant("sweep", "50 to 500", partial(_job, [50, 100, 250, 500])),
        Variant("memory", "10,000, for memory", partial(_job, [10_000])),
    ),
)
