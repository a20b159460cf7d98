"""Finds which of an uploaded schema's types the payloads are."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from payloadbench.errors import InputError, LimitError, UnsupportedError
from payloadbench.formats.base import Decoded, Language, Schema
from payloadbench.formats.registry import coder_for
from payloadbench.formats.roots import referenced_by
from payloadbench.limits import Limits
from payloadbench.model.binding import Binder
from payloadbench.model.documents import survey
from payloadbench.model.matching import Matchers
from payloadbench.model.paths import MismatchError, listed
from payloadbench.model.types import Document, ListOf, Model, Ref, innermost
from payloadbench.prepare.respelling import respelled

Score = TypeVar("Score", bound=tuple[int, ...])

_TITLE = "Which type is the payload?"
_SAMPLE = 50
_MOST_TRIED = 300


def rooted(schema: Schema, name: str) -> Schema:
    return replace(schema, model=Model(Ref(name), schema.model.definitions))


def has_union_root(schema: Schema) -> bool:
    root = schema.model.record(schema.model.root)
    return root is not None and root.is_union


def named_root(schema: Schema, message: str) -> str | None:
    """The type that `message` names, in full or by its last parts."""
    wanted = message.strip().lstrip(".")
    if alias := alias_named(schema, message):
        return schema.aliases[alias]
    names = list(dict.fromkeys([*schema.roots, *_records(schema)]))
    for fold in (str, str.lower):
        exact = [name for name in names if fold(name) == fold(wanted)]
        found = exact or [name for name in names if fold(name).endswith(f".{fold(wanted)}")]
        found = [name for name in found if name in schema.roots] or found
        if len(found) > 1:
            raise _undecided(f"Several types are called {wanted}", found)
        if found:
            return found[0]
    return None


def alias_named(schema: Schema, message: str) -> str | None:
    wanted = " ".join(message.split()).removesuffix(" response")
    alike = (alias for alias in schema.aliases if alias.lower() == wanted.lower())
    return wanted if wanted in schema.aliases else next(alike, None)


def unknown_root(message: str, schemas: Sequence[Schema]) -> InputError:
    names = [name for schema in schemas for name in schema.aliases or schema.roots]
    if not names:
        return InputError(
            _TITLE, f"The schema has no type called {message}. Leave the root type (`message`) out."
        )
    return _undecided(f"The schema has no type called {message}", names)


def _records(schema: Schema) -> list[str]:
    tables = (schema.model.record(Ref(name)) for name in schema.model.definitions)
    return [record.name for record in tables if record and record.layout == "table"]


def _undecided(finding: str, names: Sequence[str]) -> InputError:
    error = InputError(
        _TITLE, f"{finding}. Set the root type (`message`) to one of: {listed(list(names), 40)}."
    )
    error.roots = list(names)
    return error


def _only_best(scores: dict[str, Score], what: str) -> str:
    best = [name for name, score in scores.items() if score == min(scores.values())]
    if len(best) > 1:
        raise _undecided(f"Several types fit {what}", best)
    return best[0]


def _distinct(schema: Schema, scores: dict[str, Score]) -> dict[str, Score]:
    """Of types that only pass on the same records under the same numbers, any one will do."""
    kept: dict[object, str] = {}
    for name in sorted(scores, key=scores.__getitem__):
        record = schema.model.record(Ref(name))
        fields = record.fields if record else ()
        inner = [f.type.item if isinstance(f.type, ListOf) else f.type for f in fields]
        is_envelope = bool(fields) and all(map(schema.model.record, inner))
        kept.setdefault(repr(fields) if is_envelope else name, name)
    return {name: scores[name] for name in kept.values()}


def root_without_payload(schema: Schema) -> Schema:
    if schema.declared_root or not schema.roots:
        return schema
    if len(operations := [alias for alias in schema.aliases if "/" in alias]) > 1:
        raise _undecided("With no payload, an operation or a type must be chosen", operations)
    if operations:
        return schema
    inner = referenced_by(schema.roots, schema.model.definitions)
    scores = {name: (name in inner,) for name in schema.roots}
    return rooted(schema, _only_best(scores, "a generated sample"))


def root_for_documents(language: Language, schema: Schema, documents: list[Document]) -> Schema:
    """Where no type fits, this gives the nearest, and binding to it says what is wrong."""
    if len(schema.roots) < 2:
        return schema
    sample = documents[:: max(len(documents) // _SAMPLE, 1)]
    inner = referenced_by(schema.roots, schema.model.definitions)
    overlaps = _overlaps(schema, sample)
    plausible = [name for name in schema.roots if overlaps[name] == max(overlaps.values())]
    if schema.declared_root and overlaps.get(schema.declared_root, 0) * 2 >= max(overlaps.values()):
        return rooted(schema, schema.declared_root)
    scores = {}
    for name in plausible[:_MOST_TRIED]:
        candidate, _ = respelled(language, rooted(schema, name), sample)
        binder = Binder(candidate.model, coder_for(language, candidate))
        try:
            for document in sample:
                binder.bind(document)
        except (MismatchError, UnsupportedError):
            continue
        if binder.filled or not binder.unknown_keys:
            scores[name] = (len(binder.unknown_keys), bool(binder.loose_keys), name in inner)
    if scores:
        return rooted(schema, _only_best(_distinct(schema, scores), "the payload"))
    # Messages of several shapes fit no one record, but may fit the file's union of them.
    binder = Binder(schema.model, coder_for(language, schema))
    if has_union_root(schema) and all(binder.fits(schema.model.root, each) for each in sample):
        return schema
    nearest = [name for name in plausible if name not in inner] or plausible
    if len(nearest) > 1:
        raise _undecided("No type of the schema fits the payload", nearest)
    return rooted(schema, nearest[0])


def takes_list(language: Language, schema: Schema, items: list[Document], settled: bool) -> bool:
    """Whether the root, or if that is not settled any type that could be, holds such a list."""
    binder = Binder(schema.model, coder_for(language, schema))
    if settled or len(schema.roots) < 2:
        root = schema.model.record(schema.model.root)
        return root is None or binder.matchers[root.name].reading(items) != "table"
    holds = any(binder.fits(Ref(name), items[:_SAMPLE]) for name in schema.roots)
    return holds and bool(binder.filled)


def _overlaps(schema: Schema, sample: list[Document]) -> dict[str, int]:
    """How many of the documents' top keys each type has."""
    matchers = Matchers(schema.model)
    keys = tuple({key: None for found in sample if type(found) is dict for key in found})
    items = [item for found in sample if type(found) is list for item in found[:_SAMPLE]]
    item_keys = tuple({key: None for found in items if type(found) is dict for key in found})

    def overlap(name: str, keys: tuple[str, ...] = keys, depth: int = 0) -> int:
        record = schema.model.record(Ref(name))
        if record is None or depth > 2:
            return 0
        types = [field.type for field in record.fields]
        if record.layout == "choice":
            return max(
                (overlap(t.name, keys, depth + 1) for t in types if type(t) is Ref), default=0
            )
        if record.layout == "wrapper" and item_keys and isinstance(types[0], ListOf):
            item = innermost(types[0])
            return overlap(item.name, item_keys, depth + 1) if isinstance(item, Ref) else 0
        takes_all = keys and matchers[name].reading(dict.fromkeys(keys)) == "wrapper"
        # A map at the root takes any keys, but only an outermost type is meant as one.
        if takes_all and name == schema.roots[0]:
            return len(keys)
        return len(matchers[name].match(keys).bound)

    return {name: overlap(name) for name in schema.roots}


def read_with_any_root(
    language: Language, name: str, content: bytes, schema: Schema, limits: Limits
) -> tuple[Schema, Decoded]:
    """Reads a binary payload as each type in turn, and keeps the one that accounts for it."""
    if len(schema.roots) < 2 or schema.declared_root:
        return schema, language.read_payload(name, content, schema, limits)
    inner = referenced_by(schema.roots, schema.model.definitions)
    readings: dict[str, Decoded] = {}
    scores: dict[str, tuple[int, int, int]] = {}
    failures = []
    for root in schema.roots[:_MOST_TRIED]:
        if root in inner and any(not any(score[:2]) for score in scores.values()):
            break
        try:
            readings[root] = language.read_payload(name, content, rooted(schema, root), limits)
        except InputError as error:
            if isinstance(error, LimitError) and root == schema.roots[0]:
                raise
            failures.append(error)
        else:
            doubtful = root in inner or bool(readings[root].unknown)
            values = survey(readings[root].documents).values
            scores[root] = (readings[root].is_resized, doubtful, -values)
    if not scores:
        raise failures[0]
    best = _only_best(_distinct(schema, scores), name)
    return rooted(schema, best), readings[best]
