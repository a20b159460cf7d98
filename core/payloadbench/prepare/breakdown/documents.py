"""The bytes of JSON and MessagePack, counted a column of values at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, starmap

import msgspec

from payloadbench.formats import json, msgpack
from payloadbench.formats.allowance import Allowance
from payloadbench.formats.marks import Marks
from payloadbench.formats.schemaless import branch_of
from payloadbench.model.documents import columns_of
from payloadbench.model.paths import key_step
from payloadbench.model.types import Document, ListOf, MapOf, Model, Nullable, Type
from payloadbench.prepare.breakdown.tally import Tally


@dataclass(frozen=True)
class Syntax:
    dump: Callable[[Document], bytes]
    # The bytes that a list or object of this length takes itself.
    frame: Callable[[int], int]
    # Between a key and its value.
    separator: int

    def measure(self, scalars: list[Document]) -> int:
        return len(self.dump(scalars)) - self.frame(len(scalars))

    def frames(self, containers: list[Document]) -> int:
        return sum(self.frame(n) * count for n, count in Counter(map(len, containers)).items())


class _Key(str):
    """With its bytes, which are not those of this text."""

    __slots__ = ("raw",)
    raw: bytes


def _as_written(value: Document) -> msgspec.Raw:
    return msgspec.Raw(value.raw if type(value) is _Key else msgpack.dump(value))


JSON = Syntax(json.dump, lambda n: max(n + 1, 2), separator=1)
MSGPACK = Syntax(
    msgspec.msgpack.Encoder(enc_hook=_as_written).encode,
    lambda n: 1 if n < 16 else 3 if n < 2**16 else 5,
    separator=0,
)


def tally_marked(model: Model, messages: Sequence[bytes]) -> Tally:
    """For MessagePack that its library would not write again as it is."""

    def written(value: Document, marks: Marks | None) -> Document:
        if marks is None:
            return value
        if type(value) is list:
            return [written(item, marks.inner.get(n)) for n, item in enumerate(value)]
        if type(value) is not dict:
            return msgspec.Raw(bytes(marks.raw or b""))
        keys = {text: _Key(text) for text in marks.keys}
        for text, key in keys.items():
            key.raw = msgpack.SYNTAX.key(text, marks, own=True)
        return {keys.get(k, k): written(item, marks.inner.get(k)) for k, item in value.items()}

    items = (msgpack.SYNTAX.parser(message, Allowance()).message() for message in messages)
    tally = tally_documents(model, [list(starmap(written, items))], MSGPACK)
    # What the upload wrote at more length than it had to.
    counted = sum(tally.keys.values()) + sum(tally.values.values())
    tally.keys[""] += sum(map(len, messages)) - counted
    return tally


def tally_documents(model: Model, parts: Iterable[list[Document]], syntax: Syntax) -> Tally:
    tally = Tally()

    def count(type_: Type, column: list[Document], steps: str, above: dict[str, str]) -> None:
        """`above` has the paths of the enclosing records, into which a recursive one folds."""
        type_ = type_.inner if isinstance(type_, Nullable) else type_
        containers = [value for value in column if type(value) in (dict, list)]
        if len(containers) < len(column):
            tally.values[steps] += syntax.measure(
                [v for v in column if type(v) not in (dict, list)]
            )
        if not containers:
            return
        record = model.record(type_)
        if record and record.layout == "choice":
            for kind in {type(value) for value in containers}:
                alike = [value for value in containers if type(value) is kind]
                count(branch_of(record, alike[0]).type, alike, steps, above)
            return
        tally.keys[steps] += syntax.frames(containers)
        if isinstance(type_, ListOf):
            count(type_.item, list(chain.from_iterable(containers)), f"{steps}[]", above)
        elif isinstance(type_, MapOf):
            keys = list(chain.from_iterable(containers))
            tally.keys[f"{steps}.*"] += syntax.measure(keys) + syntax.separator * len(keys)
            count(
                type_.value,
                [v for found in containers for v in found.values()],
                f"{steps}.*",
                above,
            )
        elif record:
            above = {record.name: steps} | above
            types = {field.key: field.type for field in record.fields}
            for key, values in columns_of(containers).items():
                inner = above[record.name] + key_step(key)
                tally.keys[inner] += (len(syntax.dump(key)) + syntax.separator) * len(values)
                count(types[key], values, inner, above)

    for documents in parts:
        count(model.root, documents, "", {})
    return tally
