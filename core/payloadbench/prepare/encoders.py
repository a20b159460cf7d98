"""Encodes a case in one format, decodes it again, and says what changed."""

import io
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from typing import Protocol, TypeAlias

import msgpack
import msgspec

from payloadbench.errors import InputError, UnsupportedError
from payloadbench.formats.base import Format, Schema
from payloadbench.formats.marks import Keeper
from payloadbench.formats.registry import FORMATS
from payloadbench.formats.xml.markup import Markup
from payloadbench.model.binding import Binder
from payloadbench.model.changes import Changes, as_results, merge
from payloadbench.model.documents import narrow_number, rewrite, slices
from payloadbench.model.fidelity import Comparer
from payloadbench.model.fidelity_documents import compare_documents
from payloadbench.model.inference import describe
from payloadbench.model.types import Document, Model, Value
from payloadbench.prepare.bound import Bound, bind_case
from payloadbench.prepare.breakdown.protobuf import Keys
from payloadbench.prepare.case import Case
from payloadbench.prepare.events import Bundle
from payloadbench.results import Change

_TRADED_EMPTY = "In records, null, absent and empty trade places in this format. No value is lost."
_TRADED_DEFAULT = (
    "Some absent or null fields read back as their default: the schema has no presence."
)
_BYTES_AS_TEXT = "Binary values are written in base64."
_OWN_XML = "This is XML in your own layout, without indentation."
_TIMED_PLAINLY = (
    "Its codecs are timed on the same values, written as they would be for an upload in JSON."
)


@dataclass(frozen=True)
class Encoding:
    messages: list[bytes]
    # As in `Bundle`.
    values: bytes
    changes: list[Change]
    notes: list[str] = field(default_factory=list)
    # The schema is not the one that the payload was read with.
    is_edited: bool = False


# Some of a case's messages, their values, and what changed in them.
_Part: TypeAlias = tuple[list[bytes], list[Value], Changes]


def _in_parts(
    case: Case, encode: Callable[[slice], _Part]
) -> tuple[list[bytes], bytes, list[Change]]:
    """Values take many times a payload's size, so those of a part are packed before the next."""
    messages: list[bytes] = []
    changes: Changes = None
    packed = io.BytesIO()
    packed.write(msgpack.Packer().pack_array_header(len(case.documents)))
    for encoded, values, found in map(encode, slices(len(case.documents))):
        messages += encoded
        packed.writelines(map(msgspec.msgpack.encode, values))
        changes = merge(changes, "", found)
    return messages, packed.getvalue(), as_results(changes)


class Encoder(Protocol):
    schema: Schema
    keys: Keys

    def encode(self, case: Case) -> Encoding: ...


class DocumentEncoder:
    """For formats without a schema."""

    def __init__(self, format_: Format, cases: list[Case], described: Model | None) -> None:
        """`described` is the Model of the cases' own documents, if that suits this format."""
        self.documents = {case: self._carried(format_, case) for case in cases}
        if described is None or any(self.documents[c] is not c.documents for c in cases):
            everything = [document for found in self.documents.values() for document in found]
            described = describe(everything, blobs=described is None)
        self.keys: Keys = {}
        self.format = format_
        self.schema = Schema(
            described,
            "inferred",
            has_numbers=any(case.survey.has_numbers for case in cases),
            has_marks=any(self._keeper(case) or self._markup(case) for case in cases),
        )
        self.coder = format_.coder(self.schema)

    @staticmethod
    def _carried(format_: Format, case: Case) -> list[Document]:
        substitute = format_.substitute(case.survey)
        carried: list[Document] = (
            rewrite(case.documents, substitute) if substitute else case.documents
        )
        return carried

    def _keeper(self, case: Case) -> Keeper | None:
        keeper, payload = self.format.keeper, case.payload
        return keeper if keeper and payload.marks and keeper.keeps(payload.format) else None

    def _markup(self, case: Case) -> Markup | None:
        return case.payload.markup if self.format.id == "xml" else None

    def encode(self, case: Case) -> Encoding:
        own = [_OWN_XML] * bool(self._markup(case))
        as_text = case.survey.has_bytes and self.format.id not in ("msgpack", "cbor")
        notes = [_BYTES_AS_TEXT] * as_text + [_TIMED_PLAINLY] * self.schema.has_marks
        return Encoding(*_in_parts(case, partial(self._encode_part, case)), own + notes)

    def _encode_part(self, case: Case, part: slice) -> _Part:
        carried, marks, found = self.documents[case][part], case.payload.marks, case.survey
        if marks and (keeper := self._keeper(case)):
            own = case.payload.format == self.format.id
            sent = enumerate(case.documents[part] if own else carried, part.start)
            messages = [keeper.write(document, marks.at(n), own) for n, document in sent]
            decoded = list(map(keeper.read_back, messages, carried))
        elif markup := self._markup(case):
            messages = (case.is_whole and markup.messages[part]) or list(map(markup.write, carried))
            decoded = list(map(markup.read, messages))
        else:
            messages = self.coder.encode(carried)
            decoded = self.coder.decode(messages)
        changes = compare_documents(case.documents[part], decoded)
        if found.has_wide_integers or found.has_numbers:
            decoded = rewrite(decoded, narrow_number)
        return messages, decoded, changes


class SchemaEncoder:
    """For formats with one."""

    def __init__(self, format_: Format, bound: Bound) -> None:
        self.format = format_
        self.checked = bound.checked
        self.is_repacked = not format_.repack and any(
            other.repack and other.language is format_.language for other in FORMATS.values()
        )
        self.schema = bound.schema
        self.values = bound.values
        self.coder = format_.coder(self.schema)
        self.binder = Binder(self.schema.model, self.coder)
        self.keys: Keys = ChainMap(bound.binder.filled, self.binder.filled)

    def encode(self, case: Case) -> Encoding:
        own = None if self.schema.edited else case.payload.decoded
        kept = own.encoded if own and own.format == self.format.id and case.is_whole else None
        first = self.checked.pop(case, None)
        if first and self.format.repack and not kept:
            return replace(first, messages=self.format.repack(first.messages))
        comparer = Comparer(self.binder)

        def encode_part(part: slice) -> _Part:
            messages = kept[part] if kept else []
            if not kept or not all(messages):
                values = self._bound(case, part)
                made = self.coder.encode(values)
                # In a capture, only some bodies may hold more than their documents.
                messages = [old or new for old, new in zip_longest(messages, made)]
            decoded = self.coder.decode(messages)
            changes = comparer.compare(case.plain[part], decoded)
            return messages, decoded if kept else values, changes

        found = _in_parts(case, encode_part)
        notes = [_TRADED_EMPTY] * comparer.traded_empty + [
            _TRADED_DEFAULT
        ] * comparer.traded_default
        encoding = Encoding(*found, [*notes, *self._schema_notes()], self.schema.edited)
        if self.is_repacked and not kept:
            self.checked[case] = encoding
        return encoding

    def _bound(self, case: Case, part: slice) -> list[Value]:
        if case in self.values:
            return self.values[case][part]
        try:
            return bind_case(self.binder, case, f"derived {self.format.label}", part)
        except InputError as error:
            raise UnsupportedError(error.detail) from None

    def _schema_notes(self) -> tuple[str, ...]:
        # Those of an uploaded schema are among the run's notes.
        return () if self.schema.origin == "uploaded" else self.schema.notes


def without_marks(bundle: Bundle, schema: Schema) -> Bundle:
    """Codecs' programs are written for the Model, which knows nothing of an upload's marks."""
    if not schema.has_marks:
        return bundle
    messages = FORMATS[bundle.format].coder(schema).encode(msgspec.msgpack.decode(bundle.values))
    return msgspec.structs.replace(bundle, messages=messages)
