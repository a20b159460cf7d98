"""A large message of which two fields are read: what formats that are read in place are for."""

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.examples.words import Words
from payloadbench.model.types import Document
from payloadbench.prepare.events import Job

_CODECS = ["*json", "*/msgspec", "*/proto*", "*/prost", "*/flatbuffers*", "*/capnp*", "*/pycapnp"]
_KINDS = ("player", "villager", "wolf", "cart", "chest", "arrow")


def _entity(words: Words, number: int) -> Document:
    def vector(reach: float) -> Document:
        return {axis: round(words.uniform(-reach, reach), 3) for axis in "xyz"}

    return {
        "id": number,
        "kind": words.choice(_KINDS),
        "name": words.title(),
        "position": vector(4_000),
        "velocity": vector(12),
        "health": words.randint(1, 100),
        "visible": words.random() < 0.8,
        "inventory": [
            {"item": words.word(), "count": words.randint(1, 64)}
            for _ in range(words.randint(1, 3))
        ],
    }


def state(entities: int) -> Document:
    words = Words("world")
    return {
        "tick": 1_482_907,
        "region": words.title(),
        "weather": {"windSpeed": 7.4, "rain": 0.15, "hour": 17},
        "entities": [_entity(words, number) for number in range(1, entities + 1)],
    }


def _job(*paths: str) -> Job:
    job = json_job("world.json", state(1_000), _CODECS)
    job.options.read_paths = list(paths)
    return job


EXAMPLE = Example(
    "world",
    "Two fields of a large message",
    "A game's world state of 1,000 entities, of which the reader needs only two fields.",
    "FlatBuffers and Cap'n Proto go straight to the fields, while the others parse everything. See "
    "at what share of the values that lead ends.",
    (
        Variant("header", "The tick and the wind", lambda: _job("tick", "weather.windSpeed")),
        Variant(
            "entities",
            "Each entity's id and health",
            lambda: _job("entities[].id", "entities[].health"),
        ),
    ),
)
