"""Schemas without payloads may have several root types. `check` then takes each in turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.registry import LANGUAGES
from payloadbench.formats.roots import referenced_by
from payloadbench.limits import Limits
from payloadbench.model.types import Ref
from payloadbench.prepare.schema_files import read_schemas
from payloadbench_cli.client.benchmarks import Benchmark
from payloadbench_cli.client.encoding import uploads
from payloadbench_cli.client.files import Files


@dataclass(frozen=True)
class Inputs:
    """A benchmark at one revision."""

    benchmark: Benchmark
    files: Files


def by_root(head: Inputs, base: Inputs | None) -> Iterator[tuple[Inputs, Inputs | None]]:
    """Each head with its base. A type that is new has none."""
    is_open = not (head.benchmark.payloads or head.benchmark.message)
    after = _schemas(head) if is_open else {}
    before = _schemas(base) if after and base else {}
    if not after or all(len(_outermost(s)) < 2 for s in (*after.values(), *before.values())):
        yield head, base
        return
    for language, schema in after.items():
        if language not in before:
            # A base that cannot be read says so when it is encoded.
            earlier = {name: None if before else name for name in _outermost(schema)}
        else:
            earlier = _earlier_names(before[language], schema)
        for name, old in earlier.items():
            yield _only(head, language, name), _only(base, language, old) if base and old else None


def _schemas(inputs: Inputs) -> dict[str, Schema]:
    try:
        return read_schemas(uploads(inputs.files.schemas), Limits())[0]
    except InputError:
        return {}


def _outermost(schema: Schema) -> list[str]:
    if schema.declared_root:
        return [schema.declared_root]
    inner = referenced_by(schema.roots, schema.model.definitions)
    return [name for name in schema.roots if name not in inner] or list(schema.roots[:1])


def _earlier_names(base: Schema, head: Schema) -> dict[str, str | None]:
    """For each root of either that the head has, the base's name for it."""
    gone = [name for name in _outermost(base) if name not in head.roots]
    names = sorted({*_outermost(head), *_outermost(base)} - set(gone))
    earlier = {name: name if name in base.roots else None for name in names}
    renames = [
        (_likeness(base, old, head, new), old, new)
        for new in names
        if earlier[new] is None
        for old in gone
    ]
    for likeness, old, new in sorted(renames, reverse=True):
        if likeness > 0.5 and old in gone and earlier[new] is None:
            earlier[new] = old
            gone.remove(old)
    return earlier


def _likeness(base: Schema, old: str, head: Schema, new: str) -> float:
    """The share of their fields' names that two types have in common, plus 1 for namesakes."""
    records = base.model.record(Ref(old)), head.model.record(Ref(new))
    before, after = ({field.name for field in each.fields} if each else set() for each in records)
    is_namesake = old.rpartition(".")[2] == new.rpartition(".")[2]
    return len(before & after) / max(len(before), len(after), 1) + is_namesake


def _only(inputs: Inputs, language: str, root: str) -> Inputs:
    foreign = {s for each in LANGUAGES.values() if each.id != language for s in each.suffixes}
    schemas = {
        name: path
        for name, path in inputs.files.schemas.items()
        if PurePosixPath(name).suffix.lower() not in foreign
    }
    named = {"name": f"{inputs.benchmark.name}: {root}", "message": root}
    files = replace(inputs.files, payloads={}, schemas=schemas)
    return Inputs(inputs.benchmark.model_copy(update=named), files)
