"""Runs flatc on a copy of a schema: the types that the root uses, with the same layout."""

import subprocess
from collections.abc import Container
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from payloadbench.errors import UnsupportedError
from payloadbench.formats.flatbuffers.layout import Layout, default_of, is_union, scalar_kind
from payloadbench.model.types import Field, ListOf, Model, Record, Ref, Scalar, Type, innermost
from payloadbench_worker.runtimes.names import Names
from payloadbench_worker.runtimes.routines import Lines

# An empty table. Its accessor finds whatever lies behind an offset.
OPAQUE = "Opaque"


def generate(text: str, *options: str) -> dict[str, str]:
    """The files that flatc writes, by relative path."""
    with TemporaryDirectory() as scratch:
        Path(scratch, "schema.fbs").write_text(text)
        command = ["flatc", *options, "--no-warnings", "-o", "out", "schema.fbs"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
        if done.returncode:
            reason = " ".join((done.stderr or done.stdout).split())[:400].rstrip(".")
            raise UnsupportedError(f"flatc could not make code for this schema: {reason}.")
        output = Path(scratch, "out")
        files = sorted(path for path in output.rglob("*") if path.is_file())
        return {str(path.relative_to(output)): path.read_text() for path in files}


class FbsSource:
    """Enums are written as their integer types.

    What flatc `lacks` for a language is spelled another way, with the same bytes. Without rich
    unions, a branch that is no table is `OPAQUE`, and a vector of unions is a vector of type
    numbers and one of `OPAQUE`. Without arrays, each item is a field that ends in its index.
    """

    def __init__(
        self,
        model: Model,
        layout: Layout,
        names: Names,
        lacks: Container[Literal["rich unions", "arrays"]] = (),
    ) -> None:
        self._model = model
        self._names = names
        self._layout = layout
        self._lacks = lacks
        self._structs: dict[str, Lines] = {}

    def text(self, namespace: str = "") -> str:
        unions, tables = [], []
        for record in self._model.records():
            if record.name in self._layout.structs:
                self._add_struct(record)
            elif is_union(self._model, Ref(record.name)):
                unions.append(self._union(record))
            else:
                tables.append(self._table(record))
        if unions and "rich unions" in self._lacks:
            tables.append(_block(f"table {OPAQUE}", []))
        head = [[f"namespace {namespace};"]] if namespace else []
        blocks = [*head, *self._structs.values(), *unions, *tables]
        return "\n\n".join(map("\n".join, blocks)) + "\n"

    def _add_struct(self, record: Record) -> None:
        """After the structs that it holds."""
        if record.name in self._structs:
            return
        for field in record.fields:
            if inner := self._model.record(innermost(field.type)):
                self._add_struct(inner)
        lines: Lines = []
        for field in record.fields:
            name, type_ = self._names.snake(record, field), field.type
            if isinstance(type_, ListOf) and "arrays" in self._lacks:
                lines += [f"{name}{n}: {self._type(type_.item)};" for n in range(type_.length or 0)]
            else:
                lines.append(f"{name}: {self._type(type_)};")
        alignment = self._layout.structs[record.name].alignment
        header = f"struct {self._names.of(record.name)} (force_align: {alignment:d})"
        self._structs[record.name] = _block(header, lines)

    def _union(self, union: Record) -> Lines:
        branches = []
        for field in union.fields:
            is_table = isinstance(field.type, Ref) and field.type.name not in self._layout.structs
            is_named = is_table or "rich unions" not in self._lacks
            held = self._type(field.type) if is_named else OPAQUE
            branches.append(f"{self._names.pascal(union, field)}: {held} = {field.number:d},")
        return _block(f"union {self._names.of(union.name)}", branches)

    def _table(self, table: Record) -> Lines:
        """A field's place gives its slot, so those that are no longer used must be there too."""
        lines: Lines = []
        slot = 0
        for field in sorted(table.fields, key=lambda field: field.number):
            has_types = is_union(self._model, innermost(field.type))
            first = field.number - has_types
            lines += [f"unused{each}: bool (deprecated);" for each in range(slot, first)]
            name = self._names.snake(table, field)
            if has_types and isinstance(field.type, ListOf) and "rich unions" in self._lacks:
                lines += [f"{name}_type: [ubyte];", f"{name}: [{OPAQUE}];"]
            else:
                lines.append(f"{name}: {self._type(field.type)}{self._default(field)};")
            slot = field.number + 1
        return _block(f"table {self._names.of(table.name)}", lines)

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


def _block(header: str, body: Lines) -> Lines:
    return [f"{header} {{", *(f"  {line}" for line in body), "}"]
