"""Reads MessagePack and CBOR, which need no schema."""

import base64
import io
import json
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Any

import cbor2
import msgpack

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.allowance import Allowance
from payloadbench.limits import Limits
from payloadbench.model.types import Document
from payloadbench.payloads.counting import check_cbor
from payloadbench.payloads.payload import File, Payload
from payloadbench.results import FORMAT_LABELS

_MALFORMED = (ValueError, TypeError, OverflowError, msgpack.UnpackException, cbor2.CBORError)
_FIXED_SIZE = frozenset((type(None), bool, int, float))


class _Pairs(list[tuple[Any, Any]]):
    """A map as it was written, since its keys may be anything."""


def guess(file: File) -> Payload | None:
    """Nearly any bytes are some scalars in either format, so every message must be a container."""
    found, over = [], []
    for format_ in ("msgpack", "cbor") * (file.data[0] >= 0x80):
        try:
            found.append(read_self_describing(format_, file))
        except LimitError as error:
            # Bytes of the one format can look endless in the other.
            over.append(error)
        except InputError:
            pass
    found = [each for each in found if set(map(type, each.documents)) <= {dict, list}]
    if len(found) > 1:
        detail = "reads both as MessagePack and as CBOR. End its name with .msgpack or .cbor."
        raise InputError("Ambiguous payload", f"{file.name} {detail}", file=file.name)
    if over and not found:
        raise over[0]
    return found[0] if found else None


def read_self_describing(format_: str, file: File) -> Payload:
    name, data, limits, label = file.name, file.data, file.limits, FORMAT_LABELS[format_]
    converter = _Converter(name, limits)
    messages = (_msgpack if format_ == "msgpack" else _cbor)(name, data, limits)
    try:
        documents = [converter.document([message], -1)[0] for message in messages]
    except _MALFORMED as error:
        if isinstance(error, msgpack.StackError) or "depth" in str(error):
            raise limits.refusal("max_depth", f"The nesting in {name}") from None
        reason = str(error) or "it holds a byte that starts no value"
        raise InputError(
            f"Invalid {label}", f"{name} is not {label}: {reason}.", file=name
        ) from None
    notes = []
    if converter.converted:
        found = " and ".join(sorted(converter.converted))
        notes.append(f"{name} has {found}, which JSON lacks. They were measured as their JSON.")
    return Payload(
        name, label, documents, format_, notes=notes, own_format=format_, own_bytes=len(data)
    )


def _msgpack(name: str, data: bytes, limits: Limits) -> Iterator[Any]:
    allowance = Allowance(name, limits)
    allowance.spend(1, 0)

    def counted(items: list[Any]) -> list[Any]:
        # One byte can be a whole list or map, so the count cannot wait for the message's end.
        allowance.spend(len(items), 0)
        return items

    unpacker = msgpack.Unpacker(
        max_buffer_size=len(data),
        max_array_len=min(len(data), limits.max_values),
        max_map_len=min(len(data) // 2, limits.max_values),
        strict_map_key=False,
        list_hook=counted,
        object_pairs_hook=lambda pairs: _Pairs(counted(pairs)),
    )
    unpacker.feed(data)
    while (start := unpacker.tell()) < len(data):
        try:
            yield unpacker.unpack()
        except msgpack.OutOfData:
            raise ValueError(f"the message at byte {start:,} is cut short") from None
        except ValueError as error:
            announced, exceeds, _ = str(error).partition(" exceeds max_")
            if exceeds and int(announced) < len(data):
                limits.check("max_values", int(announced), f"The number of values in {name}")
            raise


def _cbor(name: str, data: bytes, limits: Limits) -> Iterator[Any]:
    check_cbor(name, data, limits)
    stream = io.BytesIO(data)
    decoder = cbor2.CBORDecoder(stream)
    while stream.tell() < len(data):
        yield decoder.decode()


class _Converter:
    """Counts values and bytes as it goes, as CBOR's shared references can expand without end."""

    def __init__(self, name: str, limits: Limits) -> None:
        self.name, self.limits, self.spend = name, limits, Allowance(name, limits).spend
        self.converted: set[str] = set()

    def document(self, value: Any, depth: int) -> Document:
        if type(value) in _FIXED_SIZE:
            return value
        if type(value) is str or type(value) is bytes:
            self.spend(0, len(value))
            return value
        if depth > self.limits.max_depth:
            raise self.limits.refusal("max_depth", f"The nesting in {self.name}")
        if isinstance(value, _Pairs | Mapping):
            pairs = value if isinstance(value, _Pairs) else value.items()
            self.spend(len(pairs), 0)
            found = {self.key(key, depth): self.document(item, depth + 1) for key, item in pairs}
            if len(found) < len(pairs):
                raise ValueError("two keys of one map are the same when written as strings")
            return found
        if type(value) in (list, tuple, set, frozenset):
            self.spend(len(value), 0)
            return [self.document(item, depth + 1) for item in value]
        self.converted.add("tagged or extension values")
        return self.document(_untagged(value), depth + 1)

    def key(self, key: Any, depth: int) -> str:
        if type(key) is not str:
            self.converted.add("keys that are not strings")
        plain = self.document(key, depth + 1)
        if type(plain) is bytes:
            return base64.b64encode(plain).decode()
        if type(plain) is str:
            return plain
        text = json.dumps(plain, separators=(",", ":"))
        if type(plain) in (dict, list):
            # A key within a key is escaped again, which doubles it at each level.
            self.spend(0, len(text))
        return text


def _untagged(value: Any) -> Any:
    if isinstance(value, msgpack.Timestamp):
        value = value.to_datetime()
    if isinstance(value, datetime | date):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, msgpack.ExtType):
        return value.data
    if isinstance(value, cbor2.CBORTag | cbor2.CBORSimpleValue):
        return value.value
    if type(value) is object:
        raise ValueError("it has a break outside any list or map")
    return None if value is cbor2.undefined else str(value)
