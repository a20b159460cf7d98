"""Hints in a .proto: a comment such as `// json: {"key": "dark-red"}` at the end of a line."""

import json
from collections.abc import Iterator, Sequence

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)
from msgspec.structs import replace

from payloadbench.formats.hints import Hint, fits_layout, hinted_scalar, parse_hint
from payloadbench.model.types import Definition, Enum, Field, ListOf, MapOf, Record, Scalar, Type

_MARK = " json: "
# The members of each descriptor that hold named things, by their numbers in a source path.
_CHILDREN = {
    FileDescriptorProto: {4: "message_type", 5: "enum_type"},
    DescriptorProto: {2: "field", 3: "nested_type", 4: "enum_type"},
    EnumDescriptorProto: {2: "value"},
}


def hint_comment(hint: Hint) -> str:
    if hint == Hint():
        return ""
    text = json.dumps(hint.to_json(), ensure_ascii=False)
    return f"  //{_MARK}{text.encode(errors='backslashreplace').decode()}"


def apply_hints(file_set: FileDescriptorSet, definitions: dict[str, Definition]) -> None:
    hints = dict(_hints(file_set))
    if not hints:
        return
    for name, definition in list(definitions.items()):
        own = hints.get(name, Hint())
        if isinstance(definition, Enum):
            members = tuple(
                replace(member, json_name=hint.key, json_number=hint.number)
                for member in definition.members
                for hint in [hints.get(f"{name}.{member.name}", Hint())]
            )
            null = definition.null or own.form == "null"
            definitions[name] = replace(definition, members=members, null=null)
            continue
        fields = tuple(
            _hinted_field(field, hints.get(f"{name}.{field.name}", Hint()), definitions)
            for field in definition.fields
        )
        record: Record = replace(definition, fields=fields)
        if own.layout and fits_layout(record, own.layout):
            record = replace(record, layout=own.layout)
        definitions[name] = record


def _hinted_field(field: Field, hint: Hint, definitions: dict[str, Definition]) -> Field:
    def hinted(type_: Type) -> Type:
        match type_:
            case Scalar():
                return hinted_scalar(type_, hint, definitions)
            case ListOf(item):
                return ListOf(hinted(item))
            case MapOf(key, value):
                return MapOf(key, hinted(value))
        return type_

    is_block = hint.block is not None and field.type == Scalar("bytes")
    return replace(
        field,
        type=ListOf(Scalar(hint.block), blob=True)
        if hint.block and is_block
        else hinted(field.type),
        json_name=field.json_name if hint.key is None else hint.key,
        tag_key=hint.tag_key,
    )


def _hints(file_set: FileDescriptorSet) -> Iterator[tuple[str, Hint]]:
    for file in file_set.file:
        for location in file.source_code_info.location:
            comment = location.trailing_comments
            if not isinstance(comment, str) or not comment.startswith(_MARK):
                continue
            try:
                found = json.loads(comment.removeprefix(_MARK))
            except ValueError:
                continue
            if name := _name_at(file, location.path):
                yield name, parse_hint(found)


def _name_at(file: FileDescriptorProto, path: Sequence[int]) -> str | None:
    names = [file.package] if file.package else []
    node = file
    for member, index in zip(path[::2], path[1::2], strict=False):
        attribute = _CHILDREN.get(type(node), {}).get(member)
        if attribute is None:
            return None
        node = getattr(node, attribute)[index]
        names.append(node.name)
    return ".".join(names)
