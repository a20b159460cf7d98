"""Is this change wire-compatible? Everything that reports on readers asks `check_change`."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from payloadbench.evolution.remarks import remarks
from payloadbench.evolution.trial import Trial
from payloadbench.evolution.types import Direction, Evolution
from payloadbench.evolution.versions.avro import AvroVersion
from payloadbench.evolution.versions.base import Version
from payloadbench.evolution.versions.capnproto import CapnProtoVersion
from payloadbench.evolution.versions.flatbuffers import FlatBuffersVersion
from payloadbench.evolution.versions.protobuf import ProtobufVersion
from payloadbench.evolution.versions.thrift import ThriftVersion
from payloadbench.formats.base import Schema
from payloadbench.model.embedded import embedded_record
from payloadbench.model.types import Model, Record, Ref

# By language: the format whose messages are read, and what reads them.
VERSIONS: dict[str, tuple[str, Callable[[Schema], Version]]] = {
    "protobuf": ("protobuf", ProtobufVersion),
    "avro": ("avro", AvroVersion),
    "thrift": ("thrift-compact", ThriftVersion),
    "flatbuffers": ("flatbuffers", FlatBuffersVersion),
    "capnproto": ("capnproto", CapnProtoVersion),
}


def check_change(
    language: str,
    base: Schema,
    head: Schema,
    base_messages: Sequence[bytes] = (),
    head_messages: Sequence[bytes] = (),
) -> Evolution:
    """Has each schema read what the other writes: generated values, and then these messages."""
    notes = []
    if root := _base_root_in(head, base):
        notes.append(f"The two have different root types, so {root.name} was checked in both.")
        head, head_messages = replace(head, model=Model(root, head.model.definitions)), ()
    # A FlatBuffers file's identifier may be only in its text.
    if (base.model, base.compiled, base.files) == (head.model, head.compiled, head.files):
        return unchanged(language)
    before, after = (VERSIONS[language][1](schema) for schema in (base, head))
    old, new = Trial(after, before, "old"), Trial(before, after, "new")
    directions = [old.run(head_messages), new.run(base_messages)]
    reached = _reached(base.model) | _reached(head.model)
    changed = [
        name
        for name, definition in base.model.definitions.items()
        if head.model.definitions.get(name) != definition and _is_declared(base, name)
    ]
    return Evolution(
        language=language,
        directions=directions,
        remarks=remarks(old, new),
        covered=[name for name in changed if name in reached],
        uncovered=[name for name in changed if name not in reached],
        notes=notes,
    )


def unchanged(language: str) -> Evolution:
    directions = [
        Direction(readers="old", outcome="fine"),
        Direction(readers="new", outcome="fine"),
    ]
    return Evolution(language=language, changed=False, directions=directions)


def _base_root_in(head: Schema, base: Schema) -> Ref | None:
    """A root that was guessed differently is no change on the wire, while a renamed one may be."""
    root = base.model.root
    is_declared = base.declared_root and head.declared_root
    if root == head.model.root or is_declared or not isinstance(root, Ref):
        return None
    return root if root.name in head.roots else None


def _reached(model: Model) -> set[str]:
    """With what nested buffers hold."""
    reached: set[str] = set()
    pending = [model.root]
    while pending:
        for name, found in Model(pending.pop(), model.definitions).reachable().items():
            if name not in reached and isinstance(found, Record):
                pending += filter(None, (embedded_record(field.type) for field in found.fields))
            reached.add(name)
    return reached


def _is_declared(schema: Schema, name: str) -> bool:
    """Not one that the Model made up for a union or a map, nor one of a bundled file."""
    texts = schema.files.values()
    return not texts or any(name.rpartition(".")[2] in text for text in texts)
