"""Edits of a .proto file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from google.protobuf.descriptor_pb2 import DescriptorProto

from payloadbench.formats.base import Schema
from payloadbench.formats.hints import scalar_hint
from payloadbench.formats.protobuf.descriptors import load
from payloadbench.formats.protobuf.names import SCALARS, scalar_name
from payloadbench.formats.protobuf.writing import DIALECT, enum_lines
from payloadbench.model.types import ListOf, MapOf, Scalar, innermost
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Proposal, Retyped
from payloadbench.tuning.editors.outline import Declaration, outline
from payloadbench.tuning.recognising import counted

_ONE_BYTE = range(1, 16)
_LABELS = ("optional", "required", "repeated")
_EDITION = re.compile(r"^\s*edition\s*=", re.MULTILINE)


class ProtobufEditor(Editor):
    dialect = DIALECT

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self.descriptors = load(schema.compiled)
        self.fields = outline(
            self.texts, ["message"], lambda tokens, at: tokens[at + 1].text == "=", "package"
        )

    def _declared(self, column: Column) -> Declaration | None:
        found = self.fields.get((column.record.name, column.field.name), [])
        is_googles = column.record.name.startswith("google.")
        return next((f for f in found if f[-1].text != "option" and not is_googles), None)

    def integer(self, numbers: Sequence[int], now: Scalar | None = None) -> Scalar:
        width = "32" if now and now.kind.endswith("32") else "64"
        sizes = {
            f"int{width}": sum(_varint(number % 2**64) for number in numbers),
            f"sint{width}": sum(_varint(max(number, ~number) * 2) for number in numbers),
            f"sfixed{width}": len(numbers) * int(width) // 8,
        }
        if now and now.kind.startswith("u"):
            sizes = {f"uint{width}": sizes[f"int{width}"], f"fixed{width}": sizes[f"sfixed{width}"]}
        return SCALARS[min(sizes, key=sizes.__getitem__)]

    def retype(self, column: Column, to: Scalar | Sequence[str], optional: bool) -> Retyped | None:
        if not (field := self._declared(column)):
            return None
        end, at = field.next(";"), -2 if isinstance(column.field.type, MapOf) else -1
        if any(field[offset].text == "default" for offset in range(3, end)):
            return None
        edits = []
        if isinstance(to, Scalar):
            name = scalar_name(to)
            if to.logical:
                edits.append(field.hinted(end, scalar_hint(to, self.model), "//"))
        else:
            enum = self.enum(column, to, first=1)
            name = enum.name
            edits.append(field.insert(len(field.text), "\n" + "\n".join(enum_lines(enum)) + "\n"))
        if optional and field[-2].text not in _LABELS and not column.field.oneof:
            if not _EDITION.search(field.text):
                name = f"optional {name}"
            elif column.field.presence == "implicit" or "IMPLICIT" in field.text:
                return None
        return Retyped([field.replace(at, name), *edits], field[at].text, name)

    def own_proposals(self, columns: Sequence[Column]) -> Iterator[Proposal]:
        by_record: dict[str, list[Column]] = defaultdict(list)
        for column in columns:
            if field := self._declared(column):
                by_record[column.record.name].append(column)
                yield from self._packing(column, field)
        for fields in by_record.values():
            yield from self._numbering(fields)

    def _is_unpacked(self, column: Column) -> bool:
        field = self.descriptors.message(column.record.name).fields_by_name[column.field.name]
        return bool(field.is_repeated and not field.is_packed)

    def _packing(self, column: Column, field: Declaration) -> Iterator[Proposal]:
        item = innermost(column.field.type)
        is_number = isinstance(item, Scalar) and item.kind not in ("string", "bytes")
        is_list = isinstance(column.field.type, ListOf) and column.leaves
        if not (is_list and (is_number or self.model.enum(item)) and self._is_unpacked(column)):
            return
        name, value = "packed", "true"
        if _EDITION.search(field.text):
            name, value = "features.repeated_field_encoding", "PACKED"
        options = [field[offset].text for offset in range(field.next(";"))]
        if name in options:
            edit = field.replace(options.index(name) + 2, value)
        elif "[" in options:
            edit = field.insert(field[3].end, f"{name} = {value}, ")
        else:
            edit = field.insert(field[2].end, f" [{name} = {value}]")
        lists = counted(len(column.values), "list")
        evidence = f"{counted(len(column.leaves), 'item')} in {lists} each carry a tag."
        yield Proposal("packed", [column], [edit], f"Add [{name} = {value}]", evidence)

    def _tags(self, column: Column) -> int:
        """How often its tag is written."""
        if self._is_unpacked(column):
            return len(column.leaves)
        is_implicit = column.field.presence == "implicit"
        return sum(map(bool, column.values)) if is_implicit else len(column.values)

    def _numbering(self, columns: list[Column]) -> Iterator[Proposal]:
        """Takes the numbers that are free, and then those of the rarest fields."""
        record, declared = columns[0].record, DescriptorProto()
        self.descriptors.message(record.name).CopyToProto(declared)
        closed = [range(span.start, span.end) for span in declared.reserved_range]
        closed += [range(span.start, span.end) for span in declared.extension_range]
        free = [
            number
            for number in _ONE_BYTE
            if all(field.number != number for field in record.fields)
            and not any(number in span for span in closed)
        ]
        tags = {column: self._tags(column) for column in columns}
        ranked = sorted(columns, key=lambda column: -tags[column])
        rarest = [column for column in ranked if column.field.number in _ONE_BYTE]
        for column in (each for each in ranked if each.field.number not in _ONE_BYTE):
            old, evidence = column.field.number, f"Its tag is written {tags[column]:,} times"
            if free and tags[column]:
                moves = {column: (new := free.pop(0))}
                change, evidence = f"Number {old} → {new}", f"{evidence}, in two bytes or more."
            elif rarest and tags[rarest[-1]] < tags[column]:
                other = rarest.pop()
                moves = {column: (new := other.field.number), other: old}
                change = f"Number {old} → {new}, trading with {other.field.name}"
                evidence += f", and the other's {tags[other]:,}."
            else:
                return
            edits = [
                field.replace(2, str(number))
                for moved, number in moves.items()
                if (field := self._declared(moved))
            ]
            yield Proposal("field_number", list(moves), edits, change, evidence)


def _varint(number: int) -> int:
    return -(-number.bit_length() // 7) or 1
