"""Uploaded .thrift files to a Schema."""

from collections.abc import Mapping

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.roots import ranked_roots
from payloadbench.formats.sources import source_text
from payloadbench.formats.thrift.mirror import mirror
from payloadbench.formats.thrift.programs import load
from payloadbench.model.types import Model, Ref


def read(files: Mapping[str, bytes]) -> Schema:
    texts = {path: source_text(path, content) for path, content in files.items()}
    first = next(iter(texts))
    try:
        programs = load(texts)
        definitions = mirror(programs)
    except RecursionError:
        raise InputError(
            "The Thrift schema does not compile", "Its types or values are nested too deeply."
        ) from None

    def named(*rules: str) -> list[str]:
        """The last in a file comes first, as outer types are usually written after inner ones."""
        declared = ((p, *each) for p in programs for each in reversed(p.types.items()))
        return [program.prefix + name for program, name, node in declared if node.rule in rules]

    roots = (*ranked_roots(named("struct", "union"), definitions), *named("exception"))
    if not roots:
        raise InputError(
            "No struct in the schema",
            f"{first} declares no struct, union or exception for a payload to be.",
            file=first,
        )
    return Schema(Model(Ref(roots[0]), definitions), "uploaded", texts, roots=roots)
