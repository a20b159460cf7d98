"""Edits of a .capnp file."""

from collections.abc import Sequence

from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.deriving import DIALECT, written_enum
from payloadbench.formats.capnproto.mirror import OPTIONAL, mirror
from payloadbench.formats.capnproto.tool import Workspace
from payloadbench.formats.capnproto.writing import comment, enum_block, type_name
from payloadbench.formats.hints import Hint, scalar_hint
from payloadbench.model.types import Scalar
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Retyped
from payloadbench.tuning.editors.outline import Declaration, outline
from payloadbench.tuning.types import Edit


class CapnProtoEditor(Editor):
    dialect = DIALECT
    widths = ("uint8", "int8", "uint16", "int16", "int32", "uint32")

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.mirrored, self.compiled_as = mirror(schema.compiled), Workspace(self.texts).names
        # A field goes by its ordinal, which its struct's groups and unions count on.
        self.fields = outline(
            self.texts,
            ["struct"],
            lambda tokens, at: (tokens[at - 1].text, tokens[at + 1].text) == ("@", ":"),
            is_flat=True,
        )

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        struct = column.record.name
        while self.mirrored.layout[struct].is_group:
            struct = struct.rpartition(".")[0]
        ordinals, at = self._ordinals(struct), 2 + 2 * column.depth
        field = ordinals.get(str(column.field.number))
        # An alias may hide a list.
        if not field or any(field[offset].text != "List" for offset in range(2, at, 2)):
            return None
        end, edits = field.next(";"), []
        if not isinstance(to, Scalar):
            enum = written_enum(self.enum(column, to))
            name = enum.name
            edits.append(field.insert(len(field.text), f"\n{enum_block(enum)}\n"))
        else:
            name = type_name(to)
            edits += [field.hinted(end, scalar_hint(to, self.model), "#")] * bool(to.logical)
        slot = self.mirrored.layout[column.record.name].slots[column.field.name]
        # Only a pointer can be null.
        loses_null = slot.place == "pointer" and name != "Data" and not (column.depth or slot.tags)
        if loses_null and not column.is_always_set:
            if not field.ends_its_line(end, "#"):
                return None
            edits += _in_a_union(field, end, (struct, len(ordinals)))
        return Retyped([field.replace(at, name), *edits], field[at].text, name)

    def _ordinals(self, struct: str) -> dict[str, Declaration]:
        """Empty for a generic struct, whose instances share one text."""
        declared = self.mirrored.structs.get(struct)
        return {
            ordinal: field
            for (owner, ordinal), fields in self.fields.items()
            for field in fields
            if declared == (self.compiled_as[field.file], owner)
        }


def _in_a_union(field: Declaration, end: int, free: tuple[str, int]) -> list[Edit]:
    """As a derived schema has an optional number. The lower ordinal is what an unset one reads."""
    line = field.text[: field[-2].start].rpartition("\n")[2]
    indent = line[: len(line) - len(line.lstrip())]
    lines = [
        f"{field[-2].text} :union {{{comment(Hint(form=OPTIONAL))}",
        f"none @{field[0].text} :Void;",
        "value @",
    ]
    opening = field.replace(-2, f"\n{indent}  ".join(lines), 0)
    line_end = (field.text + "\n").index("\n", field[end].end)
    return [opening.model_copy(update={"counter": free}), field.insert(line_end, f"\n{indent}}}")]
