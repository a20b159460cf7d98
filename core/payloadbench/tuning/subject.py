"""One language's schema for a job, as advice starts from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from payloadbench.formats.avro.nodes import root_schema
from payloadbench.formats.avro.writing import FILE_NAME, pretty
from payloadbench.formats.base import Format, Language, Schema
from payloadbench.formats.registry import BLOB_FORMATS, FORMATS
from payloadbench.prepare.bound import Bound, bind_uploaded
from payloadbench.prepare.case import Case
from payloadbench.prepare.deriving import Schemas
from payloadbench.prepare.edits import edited_schema, reread
from payloadbench.tuning.patches import edited
from payloadbench.tuning.types import Edit


@dataclass
class Subject:
    language: Language
    schemas: Schemas

    @property
    def formats(self) -> list[Format]:
        own = (each for each in FORMATS.values() if each.language is self.language)
        return [each for each in own if each.id not in BLOB_FORMATS]

    @cached_property
    def bound(self) -> Bound:
        """As its text reads, since that is what an edit changes."""
        bound, cases = self.schemas.of(self.formats[0]), self.schemas.cases
        schema = bound.schema
        if self.language.id == "avro" and not all(map(_is_json, schema.files.items())):
            schema = replace(schema, files={FILE_NAME: pretty(root_schema(schema))})
        elif schema.origin == "uploaded" or schema.edited:
            return bound
        files = {path: text.encode() for path, text in schema.files.items()}
        return bind_uploaded(self.language, self._settled(schema, files, cases), cases)

    def encoded(self, bound: Bound, case: Case) -> Iterator[tuple[str, list[bytes]]]:
        """Each format's messages."""
        first: list[bytes] = []
        for format_ in self.formats:
            if format_.repack:
                yield format_.id, format_.repack(first)
            else:
                messages = format_.coder(bound.schema).encode(bound.values[case])
                first = first or messages
                yield format_.id, messages

    def compiled(self, edits: Iterable[Edit]) -> Schema:
        """Enough to encode values with."""
        return reread(self.language, self.bound.schema, self._files(edits))

    def tuned(self, edits: Iterable[Edit], cases: Sequence[Case]) -> Schema:
        """As a run with these edits has it."""
        return self._settled(self.bound.schema, self._files(edits), cases)

    def _settled(self, base: Schema, files: dict[str, bytes], cases: Sequence[Case]) -> Schema:
        # What we wrote says all of its spellings itself.
        if base.origin != "uploaded" and self.language.id not in self.schemas.edited:
            return reread(self.language, base, files)
        return edited_schema(self.language, base, files, cases)

    def _files(self, edits: Iterable[Edit]) -> dict[str, bytes]:
        texts = edited(self.bound.schema.files, edits)
        return {path: text.encode() for path, text in texts.items()}


def _is_json(file: tuple[str, str]) -> bool:
    """Avro's IDL, and a schema inside a registry's reply, are tuned as the .avsc that they mean."""
    path, text = file
    return not path.lower().endswith(".avdl") and '\\"type\\"' not in text
