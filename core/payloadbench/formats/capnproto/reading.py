"""Uploaded .capnp files to a Schema."""

from collections.abc import Mapping

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.capnproto.mirror import mirror
from payloadbench.formats.capnproto.tool import Workspace
from payloadbench.formats.roots import ranked_roots, referenced_by
from payloadbench.formats.sources import source_text
from payloadbench.model.paths import listed
from payloadbench.model.types import Model, Ref


def read(files: Mapping[str, bytes]) -> Schema:
    texts = {path: source_text(path, content) for path, content in files.items()}
    compiled = Workspace(texts).compile()
    found = mirror(compiled)
    if not found.structs:
        name = next(iter(texts))
        detail = f"{name} declares no struct without parameters, and a message's root must be one."
        raise InputError("No struct in the schema", detail, file=name)
    # Groups and generic structs are no roots, but what they hold is not outermost either.
    held = referenced_by(
        [name for name in found.layout if name not in found.structs], found.definitions
    )
    roots = sorted(ranked_roots(list(found.structs), found.definitions), key=held.__contains__)
    notes = []
    if found.opaque:
        paths = listed(found.opaque, 6)
        notes.append(f"Cap'n Proto capabilities and untyped pointers are not read: {paths}.")
    if found.reshaped:
        notes.append(
            "`$Json.flatten` and `$Json.discriminator` are not applied, so JSON must nest these as "
            f"the schema does: {listed(found.reshaped, 6)}."
        )
    model = Model(Ref(roots[0]), found.definitions)
    return Schema(model, "uploaded", texts, compiled, tuple(roots), notes=tuple(notes))
