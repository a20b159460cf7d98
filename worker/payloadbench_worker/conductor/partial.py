"""A partial read is a case of its own, whose program reads only the Model's picks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from payloadbench.errors import UnsupportedError
from payloadbench.formats.registry import FORMATS
from payloadbench.model.picking import narrowed, with_picks
from payloadbench_worker.conductor.events import Dropped
from payloadbench_worker.conductor.plan import Case
from payloadbench_worker.conductor.trial import dropped


def partial_cases(cases: Sequence[Case]) -> Iterator[Case | Dropped]:
    """Runs that are measured together get none unless they read the same paths."""
    asked = {frozenset(case.schema.read_paths) for case in cases}
    for case in cases if len(asked) == 1 and all(asked) else ():
        partial = replace(case, whole=case)
        try:
            model = with_picks(case.schema.model, case.schema.read_paths)
        except UnsupportedError as error:
            yield dropped(None, partial, error.detail)
            continue
        # Without a schema, an app declares its own classes, and leaves out what it does not read.
        if FORMATS[case.bundle.format].language is None:
            model = narrowed(model)
        yield replace(partial, schema=structs.replace(case.schema, model=model))
