"""Writes `parse` and `write` between plain classes and a library that only streams tokens."""

from abc import ABC, abstractmethod
from functools import partial

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.jvm.codecs.plain_classes import (
    PlainBuilder,
    PlainReader,
    PlainTypes,
)
from payloadbench_worker.runtimes.jvm.methods import FIELDS_A_METHOD, Method, Methods
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal


class Streamer(ABC):
    """Subclasses give the library's calls. The methods become part of the class `Program`."""

    template: str
    # The declarations of `in` and `out`.
    source: str
    target: str
    # By Java type: the expression that parses it, and the call that writes `{}`.
    scalars: dict[str, tuple[str, str]]
    # Takes the null that comes next, if one does.
    took_null: str
    write_null: str
    skip: str

    def __init__(self, schema: Schema) -> None:
        self.types = PlainTypes(schema.model)
        self.model = schema.model
        self.names = self.types.names
        self.methods = Methods(self.names, throws="Exception")

    @abstractmethod
    def parse_list(self, java: str, item: str) -> Lines:
        """Declare `value` as `java`, a list of what the expression `item` parses."""

    @abstractmethod
    def parse_map(self, java: str, item: str) -> Lines:
        """Likewise a map."""

    @abstractmethod
    def each_key(self, lines: Lines) -> Lines:
        """Run `lines` for each field of a record, with its key in `key`."""

    @abstractmethod
    def parse_choice(self, choice: Record) -> Lines: ...

    @abstractmethod
    def write_list(self, declaration: str, item: Lines) -> Lines: ...

    @abstractmethod
    def write_map(self, declaration: str, item: Lines) -> Lines: ...

    @abstractmethod
    def write_field(self, field: Field, content: Lines) -> Lines: ...

    def start_record(self, record: Record) -> Lines:
        return []

    def start_branch(self, branch: Field) -> Lines:
        return []

    def parts(self) -> Parts:
        root = self.model.root
        settings: dict[str, object] = {
            "root": self.types.of(root),
            "parse": self.parse(root),
            "write": "\n".join(self.write(root, "value")),
        }
        return Parts(
            self.template,
            settings | {"methods": self.methods.text()},
            PlainBuilder(self.types).members(),
            lambda sink: PlainReader(self.types, sink).text(),
            {"Classes": self.types.declarations()},
        )

    def parse(self, type_: Type) -> str:
        if isinstance(type_, Nullable):
            return f"{self.took_null} ? null : {self.parse(type_.inner)}"
        if isinstance(type_, Scalar):
            return self.scalars[self.types.of(type_)][0]
        return f"{self.methods.of('parse', type_, partial(self._parser, type_))}(in)"

    def write(self, type_: Type, expression: str) -> Lines:
        if isinstance(type_, Nullable):
            written = self.write(type_.inner, expression)
            null = block(f"if ({expression} == null)", [self.write_null])
            return [*null[:-1], *block("} else", written)]
        if isinstance(type_, Scalar):
            return [f"{self.scalars[self.types.of(type_)][1].format(expression)};"]
        name = self.methods.of("write", type_, partial(self._writer, type_))
        return [f"{name}({expression}, out);"]

    def _parser(self, type_: Type) -> Method:
        java, record = self.types.of(type_), self.model.record(type_)
        if isinstance(type_, ListOf | MapOf):
            if isinstance(type_, ListOf):
                lines = self.parse_list(java, self.parse(type_.item))
            else:
                lines = self.parse_map(java, self.parse(type_.value))
            return Method(java, self.source, [*lines, "return value;"])
        assert record
        if record.layout == "choice":
            return Method(java, self.source, self.parse_choice(record))
        loop = self.each_key(self._switch(record))
        return Method(java, self.source, [f"{java} value = new {java}();", *loop, "return value;"])

    def _switch(self, record: Record) -> Lines:
        """A wide record's switch goes on in another method, by way of its default."""
        parameters = f"{self.names.of(record.name)} value, String key, {self.source}"
        lines = [self.skip]
        for start in reversed(range(0, len(record.fields), FIELDS_A_METHOD)):
            cases = [
                f"case {literal(field.key)} -> "
                f"value.{self.names.camel(record, field)} = {self.parse(field.held)};"
                for field in record.fields[start : start + FIELDS_A_METHOD]
            ]
            rest = lines[0] if len(lines) == 1 else self.methods.call_part(parameters, lines)
            lines = block("switch (key)", [*cases, f"default -> {rest}"])
        return lines

    def _writer(self, type_: Type) -> Method:
        parameters = f"{self.types.of(type_)} value, {self.target}"
        if isinstance(type_, ListOf):
            item = f"{self.types.of(type_.item)} item"
            return Method("void", parameters, self.write_list(item, self.write(type_.item, "item")))
        if isinstance(type_, MapOf):
            entry = f"Map.Entry<String, {self.types.of(type_.value)}> entry"
            lines = self.write_map(entry, self.write(type_.value, "entry.getValue()"))
            return Method("void", parameters, lines)
        record = self.model.record(type_)
        assert record
        if record.layout == "choice":
            lines = [line for branch in record.fields for line in self._branch(branch)]
            return Method("void", parameters, lines)
        steps = self.methods.in_parts([self._field(record, f) for f in record.fields], parameters)
        return Method("void", parameters, [*self.start_record(record), *steps])

    def _field(self, record: Record, field: Field) -> Lines:
        place = f"value.{self.names.camel(record, field)}"
        lines = self.write_field(field, self.write(field.type, place))
        return lines if field.presence == "required" else block(f"if ({place} != null)", lines)

    def _branch(self, branch: Field) -> Lines:
        written = self.write(branch.type, f"(({self.types.of(branch.type)}) value)")
        test = f"if (value instanceof {self.types.erased(branch.type)})"
        return block(test, [*self.start_branch(branch), *written, "return;"])
