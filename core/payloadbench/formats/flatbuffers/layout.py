"""What a builder needs to know of a schema beyond its Model."""

from dataclasses import dataclass, field

from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.declarations import scan
from payloadbench.formats.flatbuffers.reflection import attributes_of, reflect
from payloadbench.formats.flatbuffers.wire import StructLayout, default_of, is_union, scalar_kind
from payloadbench.model.types import Ref

__all__ = ["Layout", "StructLayout", "default_of", "is_union", "scalar_kind"]


@dataclass(frozen=True)
class Layout:
    # The four bytes after the root's offset, or none.
    identifier: bytes
    structs: dict[str, StructLayout] = field(default_factory=dict)
    # By table and field: the attributes `force_align` and `shared`.
    vector_alignments: dict[tuple[str, str], int] = field(default_factory=dict)
    shared: set[tuple[str, str]] = field(default_factory=set)
    # Tables whose fields are not sorted by size.
    original_order: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, schema: Schema) -> "Layout":
        reflected = reflect(schema.compiled)
        identifiers = {
            root: declared.identifier
            for declared in map(scan, schema.files.values())
            if (root := declared.root_among(schema.model.definitions))
        }
        if "root" in reflected:
            identifiers[reflected["root"]["name"]] = reflected.get("identifier", "")
        assert isinstance(schema.model.root, Ref)
        layout = cls(identifiers.get(schema.model.root.name, "").encode())
        for record in reflected["objects"]:
            name, fields = record["name"], record["fields"]
            if record.get("is_struct"):
                offsets = {each["name"]: each.get("offset", 0) for each in fields}
                layout.structs[name] = StructLayout(record["size"], record["alignment"], offsets)
            if "original_order" in attributes_of(record):
                layout.original_order.add(name)
            for each in fields:
                attributes = attributes_of(each)
                if attributes.get("force_align", "").isdecimal():
                    layout.vector_alignments[name, each["name"]] = int(attributes["force_align"])
                if "shared" in attributes:
                    layout.shared.add((name, each["name"]))
        return layout
