"""Uploaded .fbs or .bfbs files to a Schema."""

from collections.abc import Mapping

from payloadbench.errors import InputError
from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers.declarations import scan
from payloadbench.formats.flatbuffers.flatc import compile_schema
from payloadbench.formats.flatbuffers.mirror import mirror
from payloadbench.formats.flatbuffers.reflection import is_compiled, reflect
from payloadbench.formats.roots import ranked_roots
from payloadbench.formats.sources import source_text
from payloadbench.model.types import Model, Ref


def read(files: Mapping[str, bytes]) -> Schema:
    binaries = [path for path, content in files.items() if is_compiled(content)]
    texts = {p: source_text(p, content) for p, content in files.items() if p not in binaries}
    notes = [f"{path} was not used, as the .fbs files were." for path in binaries if texts]
    if not texts and len(binaries) > 1:
        raise InputError(
            "Several compiled schemas",
            f"{' and '.join(binaries)} are each a whole FlatBuffers schema. Upload only one.",
        )
    name = next(iter(texts or binaries))
    compiled = compile_schema(texts) if texts else files[name]
    scanned = [scan(text) for text in texts.values()]
    defaults = {key: text for each in scanned for key, text in each.defaults.items()}
    try:
        reflected = reflect(compiled, name)
        definitions = mirror(reflected, defaults)
        declared = reflected["root"]["name"] if "root" in reflected else None
    except (MalformedError, LookupError) as error:
        reason = error if isinstance(error, MalformedError) else "a part of it is missing"
        raise InputError(
            "The compiled schema is damaged", f"{name} cannot be read: {reason}.", file=name
        ) from None

    tables = [each["name"] for each in reflected["objects"] if not each.get("is_struct")]
    if not tables:
        raise InputError(
            "No table in the schema",
            f"{name} declares no table, and a FlatBuffer's root must be one.",
            file=name,
        )
    named = [declared, *(each.root_among(definitions) for each in scanned)]
    roots = tuple(dict.fromkeys([*filter(None, named), *ranked_roots(tables, definitions)]))
    return Schema(
        Model(Ref(roots[0]), definitions),
        "uploaded",
        texts,
        compiled,
        roots,
        # Of several files' roots, as in Arrow's schemas, the payload must pick one.
        declared if len(set(filter(None, named))) == 1 else None,
        tuple(notes),
    )
