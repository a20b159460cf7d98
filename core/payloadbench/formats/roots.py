"""Guesses which of a schema's types a payload is likeliest to be."""

from collections.abc import Sequence

from payloadbench.model.types import Definition, Model, Record, Ref, innermost


def referenced_by(names: Sequence[str], definitions: dict[str, Definition]) -> set[str]:
    return {
        used.name
        for name in names
        if isinstance(record := definitions[name], Record)
        for field in record.fields
        # A type that only itself and its nested types lead back to is still outermost.
        if isinstance(used := innermost(field.type), Ref)
        and not f"{name}.".startswith(f"{used.name}.")
    }


def ranked_roots(names: Sequence[str], definitions: dict[str, Definition]) -> tuple[str, ...]:
    """Types that no other of `names` refers to come first, and among them the richest."""
    referenced = referenced_by(names, definitions)

    def richness(name: str) -> int:
        used = Model(Ref(name), definitions).reachable().values()
        return sum(len(record.fields) for record in used if isinstance(record, Record))

    outermost = sorted(
        (name for name in names if name not in referenced), key=richness, reverse=True
    )
    return (*outermost, *(name for name in names if name in referenced))
