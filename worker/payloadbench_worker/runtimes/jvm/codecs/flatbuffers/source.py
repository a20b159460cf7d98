"""One .fbs file of the types that the root uses, under our names and with the same layout."""

from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Record, Ref, Scalar, Type, innermost
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.syntax import Lines, block


class FbsSource:
    """Enums are written as their integer types, which is all that they are in Java."""

    def __init__(self, types: JavaTypes, layout: Layout) -> None:
        self._types = types
        self._model = types.model
        self._names = types.names
        self._layout = layout
        self._structs: dict[str, Lines] = {}

    def text(self, package: str) -> str:
        unions, tables = [], []
        for record in self._types.model.records():
            if record.name in self._layout.structs:
                self._add_struct(record)
            elif is_union(self._model, Ref(record.name)):
                unions.append(self._union(record))
            else:
                tables.append(self._table(record))
        blocks = [[f"namespace {package};"], *self._structs.values(), *unions, *tables]
        return "\n\n".join(map("\n".join, blocks)) + "\n"

    def _add_struct(self, record: Record) -> None:
        """After the structs that it holds."""
        if record.name in self._structs:
            return
        for field in record.fields:
            if inner := self._model.record(innermost(field.type)):
                self._add_struct(inner)
        alignment = self._layout.structs[record.name].alignment
        self._structs[record.name] = block(
            f"struct {self._names.of(record.name)} (force_align: {alignment:d})",
            [f"{self._names.snake(record, f)}: {self._type(f.type)};" for f in record.fields],
        )

    def _union(self, union: Record) -> Lines:
        branches = [
            f"{self._names.pascal(union, field)}: {self._type(field.type)} = {field.number:d},"
            for field in union.fields
        ]
        return block(f"union {self._names.of(union.name)}", branches)

    def _table(self, table: Record) -> Lines:
        """A field's place gives its slot, so those that are no longer used must be there too."""
        lines: Lines = []
        slot = 0
        for field in sorted(table.fields, key=lambda field: field.number):
            first = field.number - is_union(self._model, innermost(field.type))
            lines += [f"unused{each}: bool (deprecated);" for each in range(slot, first)]
            name = self._names.snake(table, field)
            lines.append(f"{name}: {self._type(field.type)}{self._default(field)};")
            slot = field.number + 1
        return block(f"table {self._names.of(table.name)}", lines)

    def _default(self, field: Field) -> str:
        if scalar_kind(self._model, field.type) is None:
            return " (required)" if field.presence == "required" else ""
        default = default_of(self._model, field)
        if default is None:
            return " = null"
        return f" = {default if isinstance(default, float) else int(default)!r}" if default else ""

    def _type(self, type_: Type) -> str:
        if kind := scalar_kind(self._model, type_):
            return kind
        match type_:
            case Scalar(kind):
                return "string" if kind == "string" else "[ubyte]"
            case ListOf(item, length):
                return f"[{self._type(item)}:{length:d}]" if length else f"[{self._type(item)}]"
        assert isinstance(type_, Ref)
        return self._names.of(type_.name)
