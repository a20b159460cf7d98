"""Study 4: long arrays of floats, as a 2023 comparison in Python measured."""

from functools import partial
from random import Random

from payloadbench.examples.example import Example, Variant, json_job
from payloadbench.model.floats import to_float32
from payloadbench.prepare.events import Job

_CODECS = ["python/json*", "python/orjson", "python/protobuf*"]
_TRANSPORTS = ["go/http1-json", "go/http1-json-base64", "go/grpc", "go/grpc-bytes"]


def _job(codecs: list[str], powers: tuple[int, ...]) -> Job:
    random = Random("floats")
    values = [to_float32(random.random()) for _ in range(2 ** max(powers))]
    return json_job("floats.json", {"values": values}, codecs, [2**power for power in powers])


EXAMPLE = Example(
    "study-4",
    "Study 4: large float arrays",
    "Floats as a repeated field, as bytes, as a JSON list and as base64, after a Python study.",
    "Protobuf is the same size either way. Compare how long each takes to encode as arrays grow.",
    (
        Variant("sweep", "Up to 65,536", partial(_job, _CODECS, (7, 10, 13, 16))),
        Variant("large", "Up to 2,097,152", partial(_job, _CODECS, (9, 13, 17, 21))),
        Variant("transport", "gRPC and REST, in Go", partial(_job, _CODECS + _TRANSPORTS, (16,))),
    ),
)
