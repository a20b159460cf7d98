"""Avro's own way to read some fields: a reader's schema that has only those."""

import json

from msgspec.structs import replace

from payloadbench.formats.avro.nodes import Node, named_types, root_schema, self_contained
from payloadbench.formats.base import Schema
from payloadbench.model.picking import narrowed
from payloadbench.model.types import EVERYTHING, Record


def projected(schema: Schema) -> tuple[Schema, Node | None]:
    """The schema to generate code for, and the writer's if that is another."""
    if schema.model.picks == EVERYTHING:
        return schema, None
    model, root = narrowed(schema.model), root_schema(schema)
    named = {node["name"]: node for node in named_types(root)}
    for name, node in named.items():
        whole, kept = schema.model.definitions.get(name), model.definitions.get(name)
        if isinstance(whole, Record) and isinstance(kept, Record):
            pairs = zip(node["fields"], whole.fields, strict=True)
            named[name] = node | {"fields": [each for each, f in pairs if f in kept.fields]}
    compiled = json.dumps(self_contained(root, named)).encode()
    return replace(schema, model=model, compiled=compiled), root
