"""Compares documents with what a format without a schema gave back."""

import base64
from contextlib import suppress

import msgspec

from payloadbench.model.changes import Changes, added, changed, dropped, merge
from payloadbench.model.fidelity_scalars import same_number
from payloadbench.model.floats import shortest_float32
from payloadbench.model.map_keys import keys_are_data
from payloadbench.model.numbers import NUMBERS, Number
from payloadbench.model.paths import key_step
from payloadbench.model.types import Document


def compare_documents(sent: list[Document], got: list[Document]) -> Changes:
    # Equal encodings prove more than `==`, for which 1 is true and -0.0 is 0.0.
    with suppress(OverflowError, TypeError):
        if msgspec.msgpack.encode(sent) == msgspec.msgpack.encode(got):
            return None
    return _items(sent, got, "")


def _items(sent: list[Document], got: list[Document], step: str) -> Changes:
    if len(sent) != len(got):
        return changed(sent, got)
    changes: Changes = None
    for found in filter(None, map(_compare, sent, got)):
        changes = merge(changes, step, found)
    return changes


def _compare(sent: Document, got: Document) -> Changes:
    if type(sent) is list and type(got) is list:
        return _items(sent, got, "[]")
    if type(sent) is not dict or type(got) is not dict:
        return None if _same(sent, got) else changed(sent, got)
    found = {key: _compare(v, got[key]) if key in got else dropped(v) for key, v in sent.items()}
    found |= {key: added(value) for key, value in got.items() if key not in sent}
    if not any(found.values()):
        return None
    is_map = keys_are_data([sent], "")
    changes: Changes = None
    for key, inner in found.items():
        changes = merge(changes, ".*" if is_map else key_step(key), inner)
    return changes


def _same(sent: Document, got: Document) -> bool:
    if type(sent) in NUMBERS and type(got) in NUMBERS:
        if type(sent) is Number and sent.size and repr(got) == sent.text:
            return True
        is_single = type(sent) is float and type(got) is float and sent != got
        return same_number(sent, shortest_float32(got) if is_single else got)
    if type(sent) is bytes and type(got) is str:
        return base64.b64encode(sent).decode() == got
    return type(sent) is type(got) and sent == got
