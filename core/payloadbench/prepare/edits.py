"""Edited schemas. One stands in for its language's own when encoding, and changes nothing else.

Payloads are still read, and the other languages' schemas still derived, as without it.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from payloadbench.errors import InputError
from payloadbench.formats.base import Language, Schema
from payloadbench.model.paths import listed
from payloadbench.model.types import Ref
from payloadbench.prepare import root_type
from payloadbench.prepare.case import Case
from payloadbench.prepare.events import Job
from payloadbench.prepare.respelling import respelled
from payloadbench.prepare.schema_files import by_language


def edits_by_language(job: Job) -> dict[str, dict[str, bytes]]:
    files, others = by_language(job.edits, job.limits)
    if others := [*others, *files.get("openapi", ()), *files.get("xsd", ())]:
        detail = f"{listed(others)} is not in a wire format's own schema language."
        raise InputError("An edit cannot be used", detail, file=others[0])
    return files


def reread(language: Language, base: Schema, files: Mapping[str, bytes]) -> Schema:
    """`files` take the place of the base's that have their paths, or of all if none has."""
    kept = base.files if base.files.keys() & files.keys() else {}
    schema = language.read({path: text.encode() for path, text in kept.items()} | dict(files))
    root = base.model.root
    if isinstance(root, Ref) and root.name in schema.model.definitions:
        schema = root_type.rooted(schema, root.name)
    return replace(schema, origin=base.origin, notes=base.notes, edited=True)


def edited_schema(
    language: Language, base: Schema, files: Mapping[str, bytes], cases: Sequence[Case]
) -> Schema:
    """With its root and its spellings settled, as an uploaded schema's are."""
    schema = reread(language, base, files)
    documents = [document for case in cases for document in case.documents]
    before = base.model.root
    # Avro's unions have no name to be found by.
    is_same = schema.model.root == before or all(map(root_type.has_union_root, (base, schema)))
    if isinstance(before, Ref) and not is_same and schema.roots:
        # A `package` line gives the same type a longer name.
        if root := root_type.named_root(schema, before.name.rpartition(".")[2]):
            schema = root_type.rooted(schema, root)
        else:
            schema = root_type.root_for_documents(language, schema, documents)
    decoded = [case.payload.decoded for case in cases]
    is_own = all(each and each.format.partition("-")[0] == language.id for each in decoded)
    return respelled(language, schema, documents, is_own)[0]
