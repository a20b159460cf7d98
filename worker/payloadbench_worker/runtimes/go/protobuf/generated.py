"""Runs protoc-gen-go, and says what it calls each part of the schema."""

import re

import msgspec
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, MapOf, Record, Scalar, Type
from payloadbench_worker.runtimes.go import toolbox
from payloadbench_worker.runtimes.go.syntax import scalar_type

# The library has these compiled already.
_WELL_KNOWN = re.compile(
    r"google/protobuf/(any|descriptor|duration|empty|field_mask|struct|timestamp|wrappers)\.proto"
)


class Name(msgspec.Struct):
    """As in worker/runners/go/cmd/generate/names.go."""

    package: str
    symbol: str
    field: str
    oneof: str
    presence: bool


class Generated(msgspec.Struct):
    files: dict[str, str]
    # By qualified name in the schema.
    names: dict[str, Name]

    def packages(self) -> dict[str, str]:
        return {_alias(name.package): name.package for name in self.names.values()}

    def symbol(self, name: Name) -> str:
        return f"{_alias(name.package)}.{name.symbol}"

    def field(self, record: Record, field: Field) -> Name:
        return self.names[field.extension or f"{record.name}.{field.name}"]

    def type(self, schema: Schema, type_: Type) -> str:
        match type_:
            case Scalar(kind):
                return scalar_type(kind)
            case ListOf(item):
                return "[]byte" if type_.blob else f"[]{self.type(schema, item)}"
            case MapOf(key, item):
                return f"map[{self.type(schema, key)}]{self.type(schema, item)}"
        named = schema.model.record(type_) or schema.model.enum(type_)
        assert named
        return "*" * isinstance(named, Record) + self.symbol(self.names[named.name])


def generate(schema: Schema, vt: bool) -> Generated:
    """Each file becomes a package, and is numbered: its own name would be put into comments."""
    files = FileDescriptorSet.FromString(schema.compiled)
    files.DiscardUnknownFields()
    ours = [each.name for each in files.file if not _is_compiled(each.name, schema)]
    packages = {name: f"pb{index or ''}" for index, name in enumerate(reversed(ours))}
    renamed = {name: f"{package}.proto" for name, package in packages.items()}
    for file in files.file:
        file.ClearField("source_code_info")
        file.ClearField("option_dependency")
        file.dependency[:] = [renamed.get(name, name) for name in file.dependency]
        if file.name in renamed:
            file.options.go_package = f"{toolbox.GENERATED}/{packages[file.name]}"
            file.name = renamed[file.name]
            _drop_json_names(list(file.message_type))
    return run_generator(files, list(renamed.values()), vt)


def run_generator(files: FileDescriptorSet, names: list[str], vt: bool) -> Generated:
    request = CodeGeneratorRequest(file_to_generate=names, proto_file=files.file)
    printed = toolbox.run("generate", ["-vt"] if vt else [], request.SerializeToString())
    return msgspec.json.decode(printed, type=Generated)


def _is_compiled(name: str, schema: Schema) -> bool:
    return bool(_WELL_KNOWN.fullmatch(name)) and name not in schema.files


def _drop_json_names(messages: list[DescriptorProto]) -> None:
    """They are free text, and would be put into tags."""
    for message in messages:
        messages += message.nested_type
        for field in message.field:
            field.ClearField("json_name")


def _alias(package: str) -> str:
    return package.rpartition("/")[2]
