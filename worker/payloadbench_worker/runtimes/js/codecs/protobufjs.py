"""protobufjs, from a JSON descriptor as its own `pbjs -t json` writes one."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto

from payloadbench.formats.base import Schema
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Record, Ref
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.building import Builder
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader
from payloadbench_worker.runtimes.js.syntax import Lines, identifiers
from payloadbench_worker.runtimes.plan import Leaf
from payloadbench_worker.runtimes.protobuf import Descriptors

Json = dict[str, Any]

_SCALARS: dict[int, str] = {
    number: name.removeprefix("TYPE_").lower() for name, number in FieldDescriptorProto.Type.items()
}


def generate(schema: Schema) -> Program:
    model = schema.model
    assert isinstance(model.root, Ref)
    describer = _Describer(schema)
    build = Builder(model).source()
    root = describer.names[model.root.name]
    return assemble("protobufjs", model, _Reader, build, describer.describe(), root=root)


class _Reader(Reader):
    def leaf(self, step: Leaf, at: str) -> Lines:
        return self.use(step.kind, f"native({at})" if step.kind.endswith("int64") else at)


class _Describer(Descriptors):
    """Spells every syntax as edition 2023, whose features can say all that the others mean."""

    def __init__(self, schema: Schema) -> None:
        self.definitions = schema.model.reachable()
        self.names = identifiers(self.definitions)
        super().__init__(schema)

    def describe(self) -> Json:
        nested = {
            self.names[name]: {"edition": "2023"}
            | (self.enum(found) if isinstance(found, Enum) else self.message(found))
            for name, found in self.definitions.items()
        }
        return {"nested": nested}

    def enum(self, enum: Enum) -> Json:
        features = {"enum_type": "OPEN" if enum.open else "CLOSED"}
        return {
            "values": {member.name: member.number for member in enum.members},
            "options": {"allow_alias": True, "features": features},
        }

    def message(self, record: Record) -> Json:
        fields: Json = {}
        oneofs: Json = {}
        for field in record.fields:
            fields[field.name] = self.field(field, self.descriptor(record, field))
            if field.oneof:
                oneofs.setdefault(field.oneof, {"oneof": []})["oneof"].append(field.name)
        return {"fields": fields, "oneofs": oneofs}

    def field(self, field: Field, found: FieldDescriptor) -> Json:
        features: Json = {}
        described: Json = {"id": field.number, "options": {"features": features}}
        if self.is_proto2(found):
            features["utf8_validation"] = "NONE"
        if found.type == FieldDescriptor.TYPE_GROUP:
            features["message_encoding"] = "DELIMITED"
        if isinstance(field.type, MapOf):
            assert found.message_type is not None
            key, found = found.message_type.fields
            described["keyType"] = self.type_name(key)
        elif isinstance(field.type, ListOf) and not field.type.blob:
            described["rule"] = "repeated"
            features["repeated_field_encoding"] = "PACKED" if found.is_packed else "EXPANDED"
        elif found.is_required:
            features["field_presence"] = "LEGACY_REQUIRED"
        elif not found.has_presence:
            features["field_presence"] = "IMPLICIT"
        return described | {"type": self.type_name(found)}

    def type_name(self, found: FieldDescriptor) -> str:
        if named := found.message_type or found.enum_type:
            # From the root, or a field with the same name as its type would be found first.
            return f".{self.names[named.full_name]}"
        return _SCALARS[found.type]
