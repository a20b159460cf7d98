"""@bufbuild/protobuf, set up as the code from its protoc-gen-es is."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Model, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.building import Builder, unless_absent
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader
from payloadbench_worker.runtimes.js.syntax import (
    Lines,
    base64_text,
    block,
    entry,
    first_of,
    identifiers,
    indent,
    literal,
    member,
    when,
)
from payloadbench_worker.runtimes.plan import Member, Step, Switch
from payloadbench_worker.runtimes.protobuf import embedded_files

_STRUCT = Ref("google.protobuf.Struct")
_VALUE = "google.protobuf.Value"
_ZEROS = {"string": '""', "bytes": "new Uint8Array()", "bool": "false"}


def generate(schema: Schema) -> Program:
    model = schema.model
    assert isinstance(model.root, Ref)
    files = embedded_files(schema)
    index = {file.name: at for at, file in enumerate(files)}
    places = {name: place for at, f in enumerate(files) for name, place in _places(f, at)}
    names = identifiers(model.reachable())
    constants = {}
    for record in model.records():
        constants[f"{names[record.name]}Schema"] = "messageDesc", places[record.name]
        for field in record.fields:
            if field.extension:
                constants[_extension(names[record.name], field)] = (
                    "extDesc",
                    places[field.extension],
                )
    return assemble(
        "protobuf-es",
        model,
        _Reader,
        _Builder(model).source(),
        [_embedded(file, [index[name] for name in file.dependency]) for file in files],
        constants=constants,
        root=f"{names[model.root.name]}Schema",
        has_struct=_STRUCT.name in names,
    )


def _embedded(file: FileDescriptorProto, imports: list[int]) -> dict[str, object]:
    bundled = "file_" + re.sub(r"\W", "_", file.name.removesuffix(".proto"))
    return {"bundled": bundled, "base64": base64_text(file.SerializeToString()), "imports": imports}


def _places(file: FileDescriptorProto, at: int) -> Iterator[tuple[str, list[int]]]:
    """Each message and extension by name: its file, then its position at each level of nesting."""

    def within(
        scope: str, place: list[int], parent: FileDescriptorProto | DescriptorProto
    ) -> Iterator[tuple[str, list[int]]]:
        for position, extension in enumerate(parent.extension):
            yield scope + extension.name, [*place, position]
        nested = parent.nested_type if isinstance(parent, DescriptorProto) else parent.message_type
        for position, message in enumerate(m for m in nested if not m.options.map_entry):
            yield scope + message.name, [*place, position]
            yield from within(f"{scope}{message.name}.", [*place, position], message)

    return within(f"{file.package}." if file.package else "", [at], file)


def _extension(owner: str, field: Field) -> str:
    return f"{owner}Extension{field.number}"


def _local(name: str, is_property: bool = True) -> str:
    """The library's name for a field or a oneof."""
    camel = re.sub("_+(.?)", lambda found: found[1].upper(), name)
    clashes = camel in ("constructor", "toString", "toJSON", "valueOf")
    return f"{camel}$" if clashes and is_property else camel


def _members(record: Record) -> Iterator[tuple[str | None, Sequence[Field]]]:
    declared = (field for field in record.fields if not field.extension)
    return ((oneof, list(fields)) for oneof, fields in groupby(declared, lambda f: f.oneof))


def _unwrapped(model: Model, field: Field) -> Scalar | None:
    """The scalar that stands for a field's Int32Value or the like."""
    record = model.record(field.type)
    if record and record.name.startswith("google.protobuf.") and record.layout == "wrapper":
        inner = record.fields[0].type
        return inner if isinstance(inner, Scalar) and not field.oneof else None
    return None


def _as_json(record: Record, field: Field) -> bool:
    """Whether the field holds a Struct, which the library gives as a plain JSON object."""
    type_: Type = field.type
    type_ = type_.item if isinstance(type_, ListOf) else type_
    type_ = type_.value if isinstance(type_, MapOf) else type_
    return type_ == _STRUCT and record.name != _VALUE


class _Reader(Reader):
    switches = ("oneof",)
    as_json = False

    def field(self, each: Member) -> Lines:
        field = each.field
        if field.extension:
            name, at = _extension(self.names[each.record.name], field), f"extension{field.number}"
            get = f"const {at} = getExtension(m, {name});"
            return when(f"hasExtension(m, {name})", [get, *self.held(each, at)])
        at = member("m", _local(field.name))
        lines = self.held(each, at)
        return when(f"{at} !== undefined", lines) if field.presence == "optional" else lines

    def switch(self, switch: Switch) -> Lines:
        at = member("m", _local(switch.oneof))
        cases = {literal(_local(each.field.name, False)): each for each in switch.branches}
        return first_of((f"{at}.case === {c}", self.held(cases[c], f"{at}.value")) for c in cases)

    def held(self, each: Member, at: str) -> Lines:
        self.as_json = _as_json(each.record, each.field)
        inner = _unwrapped(self.model, each.field)
        return self.use(inner.kind, at) if inner else self.read(each.step, at)

    def call(self, step: Step, at: str) -> Lines:
        if self.as_json and step.type == _STRUCT:
            return self.invoke(f"{self.verb}_json", at)
        return super().call(step, at)

    def text(self) -> str:
        if _STRUCT.name not in self.names:
            return super().text()
        name = f"{self.verb}_json"
        entry = self.use("string", "key") + self.invoke(name, "m[key]")
        branches = [
            ('typeof m === "string"', self.use("string", "m")),
            # Null is the only member of an enum, and so 0.
            ('typeof m !== "object" || m === null', self.use("float64", "(m ?? 0)")),
            ("Array.isArray(m)", block("for (const item of m)", self.invoke(name, "item"))),
            ("m", block("for (const key in m)", entry)),
        ]
        return "\n".join([super().text(), "", *self.summing(name, first_of(branches))])


class _Builder(Builder):
    as_json = False

    def record(self, record: Record) -> Lines:
        entries: Lines = []
        for oneof, fields in _members(record):
            if oneof is None:
                entries += [f"{entry(_local(f.name), self.optional(record, f))}," for f in fields]
                continue
            cases = []
            for field in fields:
                at, case = member("v", field.name), literal(_local(field.name, is_property=False))
                value = self.content(record, field, at)
                cases.append(f"{at} != null ? {{ case: {case}, value: {value} }} :")
            entries += [entry(_local(oneof), "").rstrip(), *indent([*cases, "undefined,"])]
        name = self.names[record.name]
        lines = [f"const m = create({name}Schema, {{", *indent(entries), "});"]
        for field in record.fields:
            if field.extension:
                at = member("v", field.name)
                arguments = f"m, {_extension(name, field)}, {self.content(record, field, at)}"
                lines += when(f"{at} != null", [f"setExtension({arguments});"])
        return [*lines, "return m;"]

    def optional(self, record: Record, field: Field) -> str:
        at = member("v", field.name)
        return unless_absent(at, self.content(record, field, at))

    def content(self, record: Record, field: Field, at: str) -> str:
        if inner := _unwrapped(self.model, field):
            return self.scalar(inner, f"({at}.value ?? {_ZEROS.get(inner.kind, '0')})")
        self.as_json = _as_json(record, field)
        return self.value(field.type, at)

    def named(self, type_: Ref, at: str) -> str:
        if self.as_json and type_ == _STRUCT:
            return f"mapValues({at}.fields, jsonOf)"
        return super().named(type_, at)

    def scalar(self, type_: Scalar, at: str) -> str:
        return f"BigInt({at})" if type_.kind.endswith("int64") else at
