"""Study 2: small messages of one type each, as a 2023 comparison in Ruby measured."""

from functools import partial

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job

_CODECS = ["*/json", "*/orjson", "*/protobuf", "*/protobufjs", "ruby/oj", "ruby/yajl"]
# The study's own numbers, so that the sizes are the published ones.
_INTEGERS = (
    *(2312345434234, 31415926, 43161592, 23141596, 61415923),
    *(323423434343443, 53141926, 13145926, 323423434343443, 43161592),
)
_DOUBLES = (
    *(2312.345434234, 31415.926, 4316.1592, 23141.596, 614159.23),
    *(3234234.34343443, 53141.926, 13145.926, 323423.434343443, 43161.592),
)


def _fields(values: tuple[Document, ...]) -> Document:
    return {f"field{number}": value for number, value in enumerate(values, start=1)}


def _user() -> Job:
    words = Words("user")

    def comment() -> Document:
        return {
            "id": words.randrange(10**5),
            "body": words.sentence(),
            "likes": words.randrange(90),
        }

    posts = [
        {
            "id": words.randrange(10**5),
            "title": words.title(3),
            "body": words.sentence(),
            "published": True,
            "comments": [comment() for _ in range(3)],
        }
        for _ in range(3)
    ]
    user = {"id": 4217, "handle": words.word(), "createdAt": words.timestamp(), "posts": posts}
    return json_job("user.json", user, _CODECS)


def _variant(id_: str, title: str, document: Document) -> Variant:
    return Variant(id_, title, partial(json_job, f"{id_}.json", document, _CODECS))


EXAMPLE = Example(
    "study-2",
    "Study 2: message shapes",
    "Ten integers, doubles or strings, arrays of numbers, and a user's posts, after a Ruby study.",
    "Compare encode with build and encode: much of Protobuf's lead goes once the message is built.",
    (
        _variant("integers", "Ten integers", _fields(_INTEGERS)),
        _variant("doubles", "Ten doubles", _fields(_DOUBLES)),
        _variant("strings", "Ten strings", _fields(tuple(map(str, _DOUBLES)))),
        _variant("integer-array", "Integer array", {"field1": _INTEGERS}),
        _variant("double-array", "Double array", {"field1": _DOUBLES}),
        Variant("user", "User with posts", _user),
    ),
)
