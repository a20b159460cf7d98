"""Uploaded .avsc, .avpr and .avdl files, as a Schema."""

import json
from collections.abc import Mapping

from msgspec.structs import replace

from payloadbench.errors import InputError
from payloadbench.formats.avro.idl import IdlSource
from payloadbench.formats.avro.modelling import Modeller
from payloadbench.formats.avro.nodes import Node, named_types, self_contained, tag
from payloadbench.formats.avro.parsing import Parsed
from payloadbench.formats.avro.source import TITLE, Source
from payloadbench.formats.avro.writing import FILE_NAME, pretty
from payloadbench.formats.base import Schema
from payloadbench.formats.hints import Hint
from payloadbench.formats.roots import ranked_roots
from payloadbench.formats.sources import Sources, source_text
from payloadbench.model.types import Definition, Model, Record, Ref


def read(files: Mapping[str, bytes]) -> Schema:
    return _read({name: source_text(name, content) for name, content in files.items()}, False)


def read_writer_schema(name: str, text: str) -> Schema:
    """The schema that a container was written with, whose root is not in doubt."""
    schema = _read({name: text}, True)
    return replace(schema, files={FILE_NAME: pretty(Source(name, text).json)})


def _read(texts: dict[str, str], exact: bool) -> Schema:
    try:
        sources = [_source(name, text, exact) for name, text in texts.items()]
        entry = _entry(sources)
        if entry is None:
            return _schema(Parsed(sources), texts, exact)
        entry.json["types"].append(entry.main)
        parsed = Parsed(sorted(sources, key=lambda source: source is entry))
        main = parsed.tops.pop()
        if not (isinstance(main, str) and parsed.named.get(main, {}).get("type") == "record"):
            parsed.tops = [main]
            return _schema(parsed, texts, True)
        schema = _schema(parsed, texts, False)
        roots = tuple(dict.fromkeys((main, *schema.roots)))
        model = Model(Ref(main), schema.model.definitions)
        return replace(schema, model=model, roots=roots, declared_root=main)
    except RecursionError:
        raise InputError(TITLE, f"The types in {', '.join(texts)} nest too deeply.") from None


def _entry(sources: list[Source]) -> IdlSource | None:
    """Checks the imports, and gives the one unimported file that declares a `schema`, if any."""
    uploads = Sources(source.name for source in sources)
    in_idl = [source for source in sources if isinstance(source, IdlSource)]
    imported = {
        uploads.require(path, source.name, line)
        for source in in_idl
        for path, line in source.imports.items()
    }
    entries = [source for source in in_idl if source.main and source.name not in imported]
    return entries[0] if len(entries) == 1 else None


def _source(name: str, text: str, is_embedded: bool) -> Source:
    if name.lower().endswith(".avdl") and not is_embedded:
        return IdlSource(name, text)
    source = Source(name, text)
    # A schema registry answers with the schema as a string inside other JSON.
    match source.json:
        case {"schema": str(inner)} if "type" not in source.json:
            return Source(name, inner)
    return source


def _schema(parsed: Parsed, texts: dict[str, str], exact: bool) -> Schema:
    whole = _whole(parsed, texts)
    used = [node["name"] for node in named_types(self_contained(whole, parsed.named))]
    modeller = Modeller({name: parsed.named[name] for name in used})
    # Expanded again, now that the defaults which libraries would refuse are gone.
    expanded = self_contained(whole, parsed.named)
    root = modeller.type_of(whole, "Root", Hint())
    roots: tuple[str, ...] = (root.name,) if isinstance(root, Ref) else ()
    if not exact and _only_names(whole, parsed):
        records = [node["name"] for node in named_types(expanded) if node["type"] == "record"]
        ranked = ranked_roots(records, modeller.definitions)
        is_union = len(parsed.tops) == 1 and isinstance(whole, list)
        if is_union and isinstance(root, Ref) and not _is_library(whole, modeller.definitions):
            roots = tuple(dict.fromkeys((*roots, *ranked)))
        elif ranked:
            roots = tuple(dict.fromkeys((*ranked, *roots))) if is_union else ranked
            root = Ref(roots[0])
    notes = tuple(
        f"The default of {field} in the Avro schema is not of its type, and is ignored."
        for field in modeller.bad_defaults
    )
    declared = roots[0] if roots and (exact or parsed.tops == [roots[0]]) else None
    compiled = json.dumps(expanded).encode()
    model = Model(root, modeller.definitions)
    return Schema(model, "uploaded", texts, compiled, roots, declared, notes)


def _whole(parsed: Parsed, texts: dict[str, str]) -> Node:
    """One type that holds all of the upload."""
    if not parsed.tops:
        raise InputError(TITLE, f"No type is defined in {', '.join(texts)}.")
    if len(parsed.tops) == 1:
        return parsed.tops[0]
    # Nothing can refer to a type without a name, so it can only be meant as the root.
    for top in parsed.tops:
        if not _only_names(top, parsed):
            return top
    names = [name for top in parsed.tops for name in (top if isinstance(top, list) else [top])]
    return list(dict.fromkeys(names))


def _only_names(node: Node, parsed: Parsed) -> bool:
    return all(tag(part) in parsed.named for part in (node if isinstance(node, list) else [node]))


def _is_library(names: list[str], definitions: dict[str, Definition]) -> bool:
    """Whether a list of types is a way to define some before others, rather than their union."""
    records = [found for name in names if isinstance(found := definitions.get(name), Record)]
    return all(record.layout == "table" for record in records) and any(
        used != record.name and used in names
        for record in reversed(records)
        for used in Model(Ref(record.name), definitions).reachable()
    )
