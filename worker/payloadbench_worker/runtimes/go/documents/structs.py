"""Structs whose tags name a document's keys, for the libraries that work by reflection."""

from payloadbench.model.types import Field, ListOf, MapOf, Model, Type
from payloadbench_worker.runtimes.go.structs import Structs

# encoding/json takes these in a tag, besides letters and digits.
_PUNCTUATION = frozenset("!#$%&()*+-./:;<=>?@[]^_{|}~ ")


def _fits_a_tag(key: str) -> bool:
    legal = all(each.isalpha() or each.isdecimal() or each in _PUNCTUATION for each in key)
    return legal and key not in ("", "-") and key == key.strip()


class TaggedStructs(Structs):
    def __init__(self, model: Model, library: str) -> None:
        """`library` is the tags' key: json, msgpack or cbor."""
        self._library = library
        super().__init__(model, self.suffix())

    def suffix(self) -> str:
        return ""

    def is_struct(self, type_: Type) -> bool:
        record = self.model.record(type_)
        if record is None or record.layout == "choice":
            return False
        return all(_fits_a_tag(field.key) for field in record.fields)

    def is_pointer(self, field: Field) -> bool:
        if field.presence == "required":
            return False
        if self._library == "msgpack":
            # It has only omitempty, which would drop empty bytes, and a zero held in an `any`.
            return not isinstance(field.type, ListOf | MapOf)
        return not self.has_nil(field.type)

    def tag(self, field: Field) -> str:
        key, omit = field.key, "omitzero"
        if self._library == "msgpack":
            omit = "omitempty"
            key = f"'{key}'" if {":", "("} & set(key) or key == "_msgpack" else key
        return f'{self._library}:"{key}{"" if field.presence == "required" else f",{omit}"}"'


class BlockStructs(TaggedStructs):
    """Long arrays of numbers are bytes in these, which encoding/json writes as base64."""

    def suffix(self) -> str:
        return "_wire"

    def type(self, type_: Type) -> str:
        return "[]byte" if isinstance(type_, ListOf) and type_.blob else super().type(type_)
