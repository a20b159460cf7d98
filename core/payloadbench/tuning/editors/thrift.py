"""Edits of a .thrift file."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from payloadbench.formats import annotations
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.deriving import DIALECT
from payloadbench.formats.thrift.wire import wire_of
from payloadbench.formats.thrift.writing import enum_block
from payloadbench.model.types import Scalar
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Retyped
from payloadbench.tuning.editors.outline import Token, outline


class ThriftEditor(Editor):
    dialect = DIALECT
    widths = ("int8", "int16", "int32")
    has_float32 = False

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.fields = outline(self.texts, ("struct", "exception"), _follows_a_type)

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        # An included file's types have its name before theirs.
        stem, _, record = column.record.name.rpartition(".")
        found = self.fields.get((record, column.field.name), [])
        found = [each for each in found if PurePosixPath(each.file).stem == stem] or found
        if not found or (field := found[0])[1].text == "=":
            return None
        at = -1 - column.depth
        # A typedef hides the container.
        if any(field[offset].text != ">" for offset in range(at + 1, 0)):
            return None
        edits = []
        if isinstance(to, Scalar):
            name, hint = wire_of(self.model, to), f'{annotations.FORM} = "{to.logical}"'
            if to.logical and field[1].text == "(":
                edits.append(field.insert(field[1].end, f"{hint}, "))
            elif to.logical:
                edits.append(field.insert(field[0].end, f" ({hint})"))
            return Retyped([field.replace(at, name), *edits], field[at].text, name)
        enum = self.enum(column, to)
        edits = [field.replace(at, enum.name), field.above(enum_block(enum))]
        return Retyped(edits, field[at].text, enum.name)


def _follows_a_type(tokens: Sequence[Token], at: int) -> bool:
    before = tokens[at - 1].text
    return before == ">" or (before[0].isalpha() and before not in ("required", "optional"))
