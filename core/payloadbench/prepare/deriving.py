"""Gives each schema language the uploaded schema, or one derived from it or from the payloads."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace

from payloadbench.formats.base import Format, Language, Schema
from payloadbench.formats.registry import BLOB_FORMATS, first_format
from payloadbench.model.arrays import has_blobs
from payloadbench.model.binding import Binder
from payloadbench.model.inference import infer
from payloadbench.model.map_keys import Decisions
from payloadbench.model.names import pascal_case
from payloadbench.model.tuning import tune
from payloadbench.model.types import Model, Record, Value
from payloadbench.prepare.bound import Bound, bind_uploaded
from payloadbench.prepare.case import Case
from payloadbench.prepare.edits import edited_schema

_DYNAMIC_NOTE = "This format has no Any, so its content is held as a dynamic JSON value."


class Schemas:
    def __init__(self, uploaded: dict[str, Bound], cases: list[Case], decisions: Decisions) -> None:
        self.decisions = decisions
        self.uploaded = uploaded
        self.cases = cases
        self.source = next(iter(uploaded.values()), None)
        self.derived: dict[str, Bound] = {}
        self.edited: dict[str, Bound] = {}

    def edit(self, language: Language, files: Mapping[str, bytes]) -> None:
        """Raises `InputError` if the files do not compile, or a payload does not fit them."""
        base = self.of(first_format(language)).schema
        schema = edited_schema(language, base, files, self.cases)
        self.edited[language.id] = bind_uploaded(language, schema, self.cases)

    @cached_property
    def model(self) -> Model:
        if self.source:
            return tune(self.source.schema.model, self._values())
        return self.infer(self.decisions)

    def infer(self, decisions: Decisions) -> Model:
        names = {case.payload.name for case in self.cases}
        only = names.pop() if len(names) == 1 else ""
        # An endpoint's name is no path: "GET /orders/{id} response" gives GetOrdersIdResponse.
        is_endpoint = only.endswith((" request", " response"))
        stem = only.title() if is_endpoint else PurePosixPath(only).name.partition(".")[0]
        name = pascal_case(stem, fallback="Payload")
        return infer([document for case in self.cases for document in case.plain], name, decisions)

    @cached_property
    def blob_model(self) -> Model | None:
        """The Model with its long arrays of numbers as bytes, if it has any."""
        model = tune(self.model, self._values(), blobs=True)
        return model if has_blobs(model) else None

    def _values(self) -> list[Value]:
        if self.source:
            return [value for values in self.source.values.values() for value in values]
        bind = Binder(self.model).bind
        return [bind(document) for case in self.cases for document in case.plain]

    def of(self, format_: Format) -> Bound:
        assert format_.language
        is_blob = format_.id in BLOB_FORMATS
        key = format_.id if is_blob else format_.language.id
        if given := self.edited.get(key) or self.uploaded.get(key):
            return given
        if key not in self.derived:
            schema = self._derive(format_, (is_blob and self.blob_model) or self.model)
            self.derived[key] = Bound(schema, Binder(schema.model, format_.coder(schema)), {})
        return self.derived[key]

    def _derive(self, format_: Format, model: Model) -> Schema:
        assert format_.language
        schema = format_.language.derive(model)
        has_any = any(
            isinstance(found, Record)
            and found.logical == "any"
            and self.source
            and (found.name, "type_url") in self.source.binder.filled
            for found in model.reachable().values()
        )
        return replace(
            schema,
            origin="derived" if self.source else "inferred",
            notes=(*schema.notes, *[_DYNAMIC_NOTE] * has_any),
        )
