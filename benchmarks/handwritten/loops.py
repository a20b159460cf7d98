"""Plain loops for pyperf, written by hand and sharing no code with the runner.

The folder given holds people_pb2.py and the payloads as JSON. Prints a call's mean CPU ns.
"""

import gc
import importlib
import json
import sys
import time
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


def cpu_seconds(loops, function, argument):
    began = time.process_time()
    for _ in range(loops):
        function(argument)
    return time.process_time() - began


if __name__ == "__main__":
    names = ("folder", "codec", "payload", "metric")
    runner = pyperf.Runner(
        add_cmdline_args=lambda command, given: command.extend(getattr(given, n) for n in names)
    )
    for name in names:
        runner.argparser.add_argument(name)
    given = runner.parse_args()
    sys.path.append(given.folder)
    function, decode_read = globals()[f"with_{given.codec}"]()
    argument = json.loads(Path(given.folder, given.payload).read_bytes())
    if given.metric == "decode_read":
        function, argument = decode_read, function(argument)
    # As in a long-running process, whose few survivors keep the allocator's arenas mapped.
    survivors = [bytes(400) for _ in range(20_000)][::500]
    # And as the method asks: the collector leaves the harness's own objects alone.
    gc.freeze()
    result = runner.bench_time_func(given.metric, cpu_seconds, function, argument)
    # A process that only calibrates has no values.
    if result.get_nvalue():
        print(result.mean() * 1e9)
