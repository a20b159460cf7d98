"""Turns a bundle's values into the two lines of JSON that worker/runners/js/src/values.ts loads."""

import json
import math

import msgpack

from payloadbench.model.types import Value
from payloadbench_worker.runtimes.js.syntax import base64_text

# Half of what a double holds exactly, since a zigzag varint doubles its value on the way.
_WIDE = 2**52

Patch = tuple[list[str | int], str, str]


def stage(values: bytes) -> bytes:
    plain = msgpack.unpackb(values, strict_map_key=False)
    patches: list[Patch] = []
    _take_patches(plain, [], patches)
    return f"{_line(patches)}\n{_line(plain)}".encode()


def _line(value: Value) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False, check_circular=False)


def _take_patches(parent: Value, path: list[str | int], patches: list[Patch]) -> None:
    """Moves what JSON cannot spell into `patches`, leaving a placeholder."""
    for key, value in parent.items() if type(parent) is dict else enumerate(parent):
        kind = type(value)
        if kind is dict or kind is list:
            path.append(_step(parent, key))
            _take_patches(value, path, patches)
            path.pop()
            continue
        if kind is int and not -_WIDE < value < _WIDE:
            patch = "integer", str(value)
        elif kind is float and not math.isfinite(value):
            patch = "float", json.dumps(value)
        elif kind is bytes:
            patch = "bytes", base64_text(value)
        else:
            continue
        patches.append(([*path, _step(parent, key)], *patch))
        # A number keeps a list of numbers in its compact layout.
        parent[key] = None if kind is bytes else 0


def _step(parent: Value, key: str | int) -> str | int:
    # JavaScript's keys are text, and a wide integer would be rounded on the way.
    return key if type(parent) is list or type(key) is str else json.dumps(key)
