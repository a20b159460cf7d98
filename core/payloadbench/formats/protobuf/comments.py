"""Hints in a .proto: a comment such as `// json_name: "dark-red"` at the end of a line."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)
from msgspec.structs import replace

from payloadbench.formats.hints import (
    Hint,
    as_comment,
    from_comment,
    hinted_enum,
    hinted_record,
    hinted_scalar,
)
from payloadbench.model.types import (
    Definition,
    Enum,
    Field,
    ListOf,
    Scalar,
    ScalarKind,
    Type,
    with_innermost,
)

BLOCK = "block:"
_BLOCK_KINDS: dict[str | None, ScalarKind] = {
    BLOCK + kind: kind for kind in get_args(ScalarKind) if "int" in kind or "float" in kind
}
# The members of each descriptor that hold named things, by their numbers in a source path.
_CHILDREN = {
    FileDescriptorProto: {4: "message_type", 5: "enum_type"},
    DescriptorProto: {2: "field", 3: "nested_type", 4: "enum_type"},
    EnumDescriptorProto: {2: "value"},
}


def hint_comment(hint: Hint) -> str:
    return as_comment(hint, "//")


def apply_hints(file_set: FileDescriptorSet, definitions: dict[str, Definition]) -> None:
    hints = dict(_hints(file_set))
    if not hints:
        return
    for name, definition in list(definitions.items()):
        own = hints.get(name, Hint())
        if isinstance(definition, Enum):
            members = [hints.get(f"{name}.{member.name}", Hint()) for member in definition.members]
            definitions[name] = hinted_enum(definition, own, members)
            continue
        fields = tuple(
            _hinted_field(field, hints.get(f"{name}.{field.name}", Hint()), definitions)
            for field in definition.fields
        )
        record = replace(definition, fields=fields)
        oneofs = {field.oneof for field in fields}
        if own.form in ("union", "choice") and len(oneofs) == 1 and None not in oneofs:
            record = replace(record, layout="union")
        definitions[name] = hinted_record(record, own)


def _hinted_field(field: Field, hint: Hint, definitions: dict[str, Definition]) -> Field:
    def hinted(type_: Type) -> Type:
        return hinted_scalar(type_, hint, definitions) if isinstance(type_, Scalar) else type_

    block = _BLOCK_KINDS.get(hint.form) if field.type == Scalar("bytes") else None
    return replace(
        field,
        type=ListOf(Scalar(block), blob=True) if block else with_innermost(field.type, hinted),
        json_name=field.json_name if hint.name is None else hint.name,
        tag_key=hint.tag_key,
    )


def _hints(file_set: FileDescriptorSet) -> Iterator[tuple[str, Hint]]:
    for file in file_set.file:
        for location in file.source_code_info.location:
            comment = location.trailing_comments
            hint = from_comment(comment) if isinstance(comment, str) else Hint()
            if hint != Hint() and (name := _name_at(file, location.path)):
                yield name, hint


def _name_at(file: FileDescriptorProto, path: Sequence[int]) -> str | None:
    names = [file.package] if file.package else []
    node: Any = file
    for member, index in zip(path[::2], path[1::2], strict=False):
        attribute = _CHILDREN.get(type(node), {}).get(member)
        if attribute is None:
            return None
        node = getattr(node, attribute)[index]
        names.append(node.name)
    return ".".join(names)
