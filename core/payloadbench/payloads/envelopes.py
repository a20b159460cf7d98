"""Takes messages out of the documents that carry them: known envelopes, and `payload_path`."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from lxml import etree

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.base import Schema
from payloadbench.formats.json import dump
from payloadbench.formats.marks import Marks, Slot
from payloadbench.formats.xml.layout import Element, local
from payloadbench.model.documents import rewrite
from payloadbench.model.paths import ROOT, listed
from payloadbench.model.types import Document, Record
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File, Payload, merged

KCAT = re.compile(rb'\s*(?:%[^\n]*\n\s*)*+\{"topic":"[^"]*","partition":\d+,"offset":')

_EACH = "[]"
_STEP = re.compile(r'\[("(?:[^"\\]|\\["\\])*")\]|\[(\d{1,9})\]|(\[\*?\])|([^./\[\]]+)')
_Step = str | int


class _Item(NamedTuple):
    value: Document
    marks: Marks | None = None


class _Envelope(NamedTuple):
    kind: str
    keys: frozenset[str]
    fits: Callable[[dict[str, Document]], bool]


_ENVELOPES = (
    _Envelope("kcat -J output", frozenset({"topic", "partition", "offset", "payload"}), bool),
    _Envelope(
        "Kafka Connect JSON",
        frozenset({"schema", "payload"}),
        lambda found: (
            found.keys() <= {"schema", "payload"}
            and (found["schema"] is None or type(found["schema"]) is dict)
            and "type" in (found["schema"] or ["type"])
        ),
    ),
)


def read_raw_kcat(file: File) -> Payload:
    """kcat leaves a message's bytes as they are, whether or not they are UTF-8."""

    def as_text(leaf: Document) -> Document:
        is_text = type(leaf) is str
        return leaf.encode("latin-1", "replace").decode(errors="replace") if is_text else leaf

    # Its own remarks, such as "% Reached end of topic", come along with `2>&1`.
    data = re.sub(rb"(?m)^%.*", b"", file.data)
    if data.decode(errors="replace").encode() == data:
        return read_json(replace(file, data=data))
    raw = read_json(replace(file, data=data.decode("latin-1").encode()))
    documents = rewrite(raw.documents, as_text)
    for before, after in zip(raw.documents, documents, strict=True):
        if type(before) is dict and type(message := before.get("payload")) is str:
            after["payload"] = message.encode("latin-1", "replace")
    return replace(raw, documents=documents)


class Opener:
    """`read` takes a message that stands in a document as text or bytes."""

    def __init__(self, file: File, read: Callable[[File], Payload]) -> None:
        self.file = file
        self.read = read
        self.failure: InputError | None = None
        self.left_out = 0

    def opened(self, payload: Payload, path: str | None, schemas: Mapping[str, Schema]) -> Payload:
        """A path counts from the outermost envelope that has it."""
        outermost = payload
        while True:
            if path and (found := self._at(payload, path)):
                return found
            envelope, items = _envelope_of(payload)
            if envelope is None or _is_described(envelope, schemas):
                break
            payload = self._opened(replace(payload, documents=items), envelope)
        if path:
            raise self._nothing_at(outermost, path)
        return payload

    def of_texts(self, outer: Payload) -> Payload | None:
        """The messages that its documents are or, as text or bytes, hold."""
        items = [_Item(each, _marks_of(outer, n)) for n, each in enumerate(outer.documents)]
        plain = [each for each in items if type(each.value) not in (str, bytes)]
        texts = (each.value for each in items if type(each.value) in (str, bytes))
        parts = chain(filter(None, map(self._read, texts)), [_of(outer, plain)] * bool(plain))
        if (first := next(parts, None)) is None:
            return None
        inner = merged(self.file, chain([first], parts))
        notes = [n for n in (*outer.notes, *inner.notes) if "several messages" not in n]
        return replace(
            inner,
            kind=outer.kind,
            compression=inner.compression or outer.compression,
            notes=list(dict.fromkeys(notes)),
            lines=[],
            own_format=None,
        )

    def rest(self) -> str:
        """The end of a note, on what was left out since the last one."""
        count, self.left_out = self.left_out, 0
        return f" Those with no message that can be read were left out ({count:,})." * bool(count)

    def nothing_in(self, what: str) -> InputError:
        detail = f"{self.file.name} is {what}, but holds no message that can be measured."
        detail += f" Of the first: {self.failure.detail}" if self.failure else ""
        return InputError("No messages in the envelope", detail, file=self.file.name)

    def _read(self, text: str | bytes) -> Payload | None:
        data = text.encode() if isinstance(text, str) else text
        try:
            return self.read(
                replace(self.file, data=data, media_type="unknown", capture="", line=0)
            )
        except LimitError:
            raise
        except InputError as error:
            self.failure = self.failure or error
            self.left_out += 1
            return None

    def _opened(self, outer: Payload, envelope: _Envelope) -> Payload:
        self.failure, self.left_out = None, 0
        if (inner := self._step(outer, "payload")) is None:
            raise self.nothing_in(envelope.kind)
        note = f"{self.file.name} is {envelope.kind}: each `payload` was measured"
        full = [each for each in outer.documents if each and "payload" in each]
        if "topic" not in envelope.keys:
            extra = sum(len(dump(each)) - len(dump(each["payload"])) for each in full)
            note += f", without the {extra // len(full):,} B a message around it"
        elif (topics := len({str(each["topic"]) for each in full})) > 1:
            note += f", as one type of message though they come from {topics:,} topics"
        inner.notes.append(f"{note}.{self.rest()} `payload_path={ROOT}` keeps the envelope.")
        return replace(inner, kind=envelope.kind)

    def _at(self, payload: Payload, path: str) -> Payload | None:
        self.left_out = 0
        steps = _steps(path)
        if steps and payload.decoded:
            detail = (
                f"{self.file.name} is {payload.kind}, which its schema describes whole. "
                "`payload_path` is for JSON, XML, MessagePack and CBOR."
            )
            raise InputError("No path into this payload", detail, file=self.file.name)
        for step in steps:
            if (inner := self._step(payload, step)) is None:
                return None
            payload = inner
        note = f"In {self.file.name}, only what is at {path} was measured.{self.rest()}"
        return replace(payload, notes=payload.notes + [note] * bool(steps))

    def _step(self, payload: Payload, step: _Step) -> Payload | None:
        if payload.sources:
            if step == _EACH:
                return payload
            below = [list(_elements(source.root, step)) for source in payload.sources]
        else:
            items = (_Item(d, _marks_of(payload, n)) for n, d in enumerate(payload.documents))
            below = [list(_values(item, step)) for item in items]
        self.left_out += below.count([])
        return self.of_texts(_of(payload, list(chain.from_iterable(below))))

    def _nothing_at(self, payload: Payload, path: str) -> InputError:
        keys = [local(each.tag) for source in payload.sources[:20] for each in source.root]
        keys += (key for found in payload.documents[:20] if type(found) is dict for key in found)
        detail = f"{self.file.name} has no message at {path} (`payload_path`)."
        if self.failure:
            detail += f" It has text on the way, which cannot be read: {self.failure.detail}"
        elif keys:
            detail += f" Its keys are {listed(list(dict.fromkeys(keys)))}."
        return InputError("Nothing at the path", detail, file=self.file.name)


def _steps(path: str) -> list[_Step]:
    """Takes `a.b`, `a[].b`, `a[0]`, `["a.b"]`, `$.a.b` and `/a/b`."""
    bare = re.sub(rf"^(?:{re.escape(ROOT)}|\$)(?![^.\[])", "", path.strip())
    return [
        json.loads(quoted, strict=False) if quoted else int(index) if index else key or _EACH
        for quoted, index, _, key in _STEP.findall(bare)
    ]


def _envelope_of(payload: Payload) -> tuple[_Envelope | None, list[Document]]:
    """`jq -s` makes one list of a dump's lines."""
    found = payload.documents
    found = found[0] if len(found) == 1 and type(found[0]) is list else found
    for envelope in _ENVELOPES if payload.format == "json" else ():
        # A console consumer prints a tombstone as null, and a tool that drops nulls its payload.
        keys = envelope.keys - {"payload"}
        if all(
            d is None or (type(d) is dict and d.keys() >= keys and envelope.fits(d)) for d in found
        ) and any(d and "payload" in d for d in found):
            return envelope, found
    return None, found


def _is_described(envelope: _Envelope, schemas: Mapping[str, Schema]) -> bool:
    """Whoever uploads a type for the envelope itself means to measure it."""
    types = (each for schema in schemas.values() for each in schema.model.definitions.values())
    return any(isinstance(t, Record) and envelope.keys <= {f.key for f in t.fields} for t in types)


def _marks_of(payload: Payload, index: int) -> Marks | None:
    return payload.marks and payload.marks.inner.get(index)


def _of(outer: Payload, items: list[_Item]) -> Payload:
    documents = [each.value for each in items]
    marks = Marks.of_messages(documents, (each.marks for each in items))
    return replace(outer, documents=documents, marks=marks, sources=[])


def _values(item: _Item, step: _Step) -> Iterator[_Item]:
    def at(slot: Slot) -> _Item:
        return _Item(item.value[slot], item.marks and item.marks.inner.get(slot))

    found: list[_Item] = []
    if type(item.value) is dict and step in item.value:
        found = [at(step)]
    elif type(item.value) is list and isinstance(step, int):
        found = [at(step)] if step < len(item.value) else []
    elif type(item.value) is list:
        found = list(map(at, range(len(item.value))))
        found = found if step == _EACH else [v for each in found for v in _values(each, step)]
    return (each for each in found if each.value is not None)


def _elements(root: Element, step: _Step) -> Iterator[_Item]:
    """Each one's markup, or the text that is all it holds. The root may be named."""
    name = str(step).rpartition(":")[2]
    found = [each for each in root if local(each.tag) == name]
    for element in found or [root] * (local(root.tag) == name):
        if len(element) or element.attrib:
            # A copy declares only the namespaces that it uses.
            yield _Item(etree.tostring(deepcopy(element), encoding="utf-8", with_tail=False))
        elif element.text:
            yield _Item(element.text)
