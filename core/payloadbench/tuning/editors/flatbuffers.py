"""Edits of a .fbs file."""

import json
from collections.abc import Sequence
from itertools import pairwise

from payloadbench.formats import annotations
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.deriving import DIALECT
from payloadbench.formats.flatbuffers.writing import TYPE_NAMES, enum_block
from payloadbench.model.logical import Exact
from payloadbench.model.types import ListOf, Scalar
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Retyped
from payloadbench.tuning.editors.outline import Declaration, outline
from payloadbench.tuning.types import Edit

_RECORDS = ("table", "struct")


class FlatBuffersEditor(Editor):
    dialect = DIALECT
    widths = ("uint8", "int8", "uint16", "int16", "int32", "uint32")

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.fields = outline(
            self.texts, _RECORDS, lambda tokens, at: tokens[at + 1].text == ":", "namespace"
        )
        # By file, namespace and form.
        self.uuids: dict[tuple[str, str, str], tuple[str, Edit]] = {}

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        found = self.fields.get((column.record.name, column.field.name))
        if not found or column.record.layout == "struct":
            return None
        field, is_list = found[0], isinstance(column.field.type, ListOf)
        attributes, edits = _attributes(field), []
        if not isinstance(to, Scalar):
            enum = self.enum(column, to)
            name, (block, used) = enum.name, enum_block(enum)
            edits += [*(_declare(field, each) for each in used), field.above(block)]
        elif isinstance(to.logical, Exact) and to.logical.kind == "uuid":
            name, definition = self._uuid(field, column, str(to.logical))
            edits += [_declare(field, annotations.FORM), definition]
        else:
            name = TYPE_NAMES[to.kind]
            if to.logical:
                attributes.append(f"{annotations.FORM}: {json.dumps(str(to.logical))}")
                edits.append(_declare(field, annotations.FORM))
        is_bytes = isinstance(to, Scalar) and to.kind == "bytes"
        if is_list and name in ("[ubyte]", "ubyte"):
            # Vectors do not nest, and one of ubyte is read as bytes.
            return None
        new = f"[{name}]" if is_list else name
        is_number = not (is_list or is_bytes)
        dropped = ("shared", "required") if is_number else ("shared",)
        kept = ", ".join(each for each in attributes if each not in dropped)
        text = new + " = null" * (is_number and (optional or column.field.presence == "optional"))
        edit = field.replace(2, text + f" ({kept})" * bool(kept), field.next(";") - 1)
        return Retyped([edit, *edits], field[2 + is_list].text, name)

    def _uuid(self, field: Declaration, column: Column, form: str) -> tuple[str, Edit]:
        """One struct for all of a file's UUIDs. A table may use it before it is declared."""
        key = (field.file, column.record.name.rpartition(".")[0], form)
        if key not in self.uuids:
            name = self.names.claim("Uuid")
            head = f'struct {name} ({annotations.FORM}: "{form}")'
            self.uuids[key] = name, field.above(head + " {\n  high: ulong;\n  low: ulong;\n}")
        return self.uuids[key]


def _attributes(field: Declaration) -> list[str]:
    """As they are written."""
    at, end = field.next("(", ";"), field.next(";")
    cuts = [offset for offset in range(at, end) if field[offset].text in "(,)"]
    return [
        field.text[field[before + 1].start : field[after - 1].end]
        for before, after in pairwise(cuts)
    ]


def _declare(field: Declaration, attribute: str) -> Edit:
    """flatc wants it after the includes and before its first use."""
    words = [token.text for token in field.tokens]
    first = next(at for at, word in enumerate(words) if word in (*_RECORDS, "enum", "union"))
    if f'"{attribute}"' in words[:first]:
        return field.insert(0, "")
    return field.above(f'attribute "{attribute}";', first)
