"""Settles the paths of a partial read, so that every format reads the same values."""

from payloadbench.model.picking import widened
from payloadbench.model.read_paths import ReadPath, find_path, show_path
from payloadbench.model.types import Document, Model
from payloadbench.prepare.deriving import Schemas


def settle_paths(
    asked: list[str], documents: list[Document], described: Model, schemas: Schemas
) -> tuple[tuple[ReadPath, ...], list[str]]:
    """The paths, and a note for each that a map made wider."""
    if not asked:
        return (), []
    given = (schemas.uploaded | schemas.edited).values()
    found = wide = [find_path(text, documents) for text in asked]
    for model in (described, schemas.model, *(bound.schema.model for bound in given)):
        wide = [widened(model, path) for path in wide]
    notes = [
        f"The partial read takes `{show_path(after)}` for `{show_path(before)}`, because a schema "
        "holds that key in a map, and every entry of a map is read."
        for before, after in zip(found, wide, strict=True)
        if before != after
    ]
    return tuple(dict.fromkeys(wide)), notes
