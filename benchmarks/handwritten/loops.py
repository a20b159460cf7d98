"""Plain loops for pyperf, written by hand and sharing no code with the runner.

The folder given holds people_pb2.py and the payloads as JSON.
"""

import importlib
import json
import sys
from pathlib import Path

import pyperf


def read_dicts(document):
    for person in document["people"]:
        _ = person["id"]
        _ = person["name"]
        _ = person["active"]
        _ = person["score"]
        _ = person["about"]
        for tag in person["tags"]:
            _ = tag
        home = person["home"]
        _ = home["city"]
        _ = home["zip"]


def read_message(message):
    for person in message.people:
        _ = person.id
        _ = person.name
        _ = person.active
        _ = person.score
        _ = person.about
        for tag in person.tags:
            _ = tag
        if person.HasField("home"):
            home = person.home
            _ = home.city
            _ = home.zip


def with_json():
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
    return lambda value: encoder.encode(value).encode(), lambda data: read_dicts(json.loads(data))


def with_msgpack():
    import msgpack

    packer = msgpack.Packer()
    return lambda value: packer.pack(value), lambda data: read_dicts(msgpack.unpackb(data))


def with_protobuf():
    people = importlib.import_module("people_pb2").People
    return (
        lambda value: people(**value).SerializeToString(),
        lambda data: read_message(people.FromString(data)),
    )


if __name__ == "__main__":
    runner = pyperf.Runner(
        add_cmdline_args=lambda command, given: command.extend(
            [given.folder, given.codec, *given.benchmarks]
        )
    )
    runner.argparser.add_argument("folder")
    runner.argparser.add_argument("codec", choices=("json", "msgpack", "protobuf"))
    runner.argparser.add_argument("benchmarks", nargs="+", metavar="PAYLOAD:METRIC")
    arguments = runner.parse_args()
    sys.path.append(arguments.folder)
    build_encode, decode_read = globals()[f"with_{arguments.codec}"]()
    for benchmark in arguments.benchmarks:
        payload, metric = benchmark.split(":")
        value = json.loads(Path(arguments.folder, payload).read_bytes())
        if metric == "build_encode":
            runner.bench_func(benchmark, build_encode, value)
        else:
            encoded = build_encode(value)
            del value
            runner.bench_func(benchmark, decode_read, encoded)
