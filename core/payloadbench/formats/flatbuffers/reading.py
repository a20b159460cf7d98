"""Uploaded .fbs or .bfbs files to a Schema."""

from collections.abc import Mapping

from msgspec.structs import replace

from payloadbench.errors import InputError
from payloadbench.formats.allowance import MalformedError
from payloadbench.formats.base import Schema
from payloadbench.formats.flatbuffers import consistency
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
    if texts:
        notes = tuple(f"{path} was not used, as the .fbs files were." for path in binaries)
        return replace(_schema(next(iter(texts)), texts, compile_schema(texts)), notes=notes)
    if len(binaries) > 1:
        raise InputError(
            "Several compiled schemas",
            f"{' and '.join(binaries)} are each a whole FlatBuffers schema. Upload only one.",
        )
    (name,) = binaries
    try:
        schema = _schema(name, {}, files[name])
        consistency.check(schema)
    except (MalformedError, LookupError, RecursionError) as error:
        reason = error if isinstance(error, MalformedError) else "its parts do not fit together"
        raise InputError(
            "The compiled schema is damaged", f"{name} cannot be read: {reason}.", file=name
        ) from None
    return schema


def _schema(name: str, texts: dict[str, str], compiled: bytes) -> Schema:
    reflected = reflect(compiled, name)
    for each in reflected["objects"]:
        # Structs can double in size at each step, and flatc lets the size overflow.
        if each.get("is_struct") and not 0 < each.get("size", 0) <= consistency.LARGEST_STRUCT:
            raise InputError(
                "A struct is too large",
                f"The struct {each['name']} must take between 1 and "
                f"{consistency.LARGEST_STRUCT:,} bytes.",
                file=name if len(texts) < 2 else None,
            )
    scanned = [scan(text) for text in texts.values()]
    defaults = {key: text for each in scanned for key, text in each.defaults.items()}
    definitions = mirror(reflected, defaults)
    tables = [each["name"] for each in reflected["objects"] if not each.get("is_struct")]
    if not tables:
        raise InputError(
            "No table in the schema",
            f"{name} declares no table, and a FlatBuffer's root must be one.",
            file=name,
        )
    named = [reflected.get("root", {}).get("name"), *(e.root_among(definitions) for e in scanned)]
    declared = list(dict.fromkeys(filter(None, named)))
    roots = tuple(dict.fromkeys([*declared, *ranked_roots(tables, definitions)]))
    # Of several files' roots, as in Arrow's schemas, the payload must pick one.
    only = declared[0] if len(declared) == 1 else None
    return Schema(Model(Ref(roots[0]), definitions), "uploaded", texts, compiled, roots, only)
