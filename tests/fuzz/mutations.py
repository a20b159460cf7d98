"""Seeded changes to an input: to its bytes, its words or, where it is JSON, its values."""

import json
import re

_BYTES = [b"\0", b"\1", b"\x7f", b"\x80", b"\xff", b"\xff" * 4, b"\xff" * 9 + b"\1", b"\0" * 4]
_WORD = re.compile(rb'"[^"\n]*"|[\w.+-]+|\S')
_WORDS = [b"-1", b"0", b"1e999", b"9" * 20, b"9" * 5000, b"0x", b'""', b'"\\ud800"', "é²".encode()]
_VALUES = [
    *(None, True, False, 0, -1, 1.5, 2**31, 2**64, 10**400, 1e308, 5e-324, float("nan")),
    *("", " ", "1", "a.b", "\0", "\ud800", "é", "x" * 600, [], {}, [[]], [None], {"": {}}),
]


def mutate(data, random, others):
    """`others` are inputs to borrow parts from."""
    other = random.choice(others)
    change = random.choice([_change_bytes, _change_word, _change_value, _change_value])
    return change(data, random, other)


def _change_bytes(data, random, other):
    at, start = random.randint(0, len(data)), random.randint(0, len(other))
    borrowed = other[start : start + random.randint(1, 32)]
    new = random.choice([b"", random.randbytes(1), random.choice(_BYTES), borrowed])
    removed = random.choice([0, 1, len(new), len(new), len(new), len(data)])
    return data[:at] + new + data[at + removed :]


def _change_word(data, random, other):
    words = list(_WORD.finditer(data))
    if not words or b"\0" in data:
        return _change_bytes(data, random, other)
    old = random.choice(words)
    new = random.choice(random.choice([_WORDS, _WORD.findall(data + other)]))
    return data[: old.start()] + new + data[old.end() :]


def _change_value(data, random, other):
    try:
        holder = [json.loads(data)]
        places = list(_places(holder))
        borrowed = list(_places([json.loads(other)]))
    except (ValueError, RecursionError):
        return _change_word(data, random, other)
    parent, key = random.choice(places)
    source, name = random.choice(borrowed)
    match random.randrange(4):
        case 0 if parent is not holder:
            del parent[key]
        case 1 if type(parent) is dict:
            parent[str(name)] = source[name]
        case 2:
            parent[key] = source[name]
        case _:
            parent[key] = random.choice(_VALUES)
    return json.dumps(holder[0]).encode()


def _places(parent):
    for key in parent if type(parent) is dict else range(len(parent)):
        yield parent, key
        if type(parent[key]) in (dict, list):
            yield from _places(parent[key])
