"""The payload for a run that has only OpenAPI or a JSON Schema."""

from collections.abc import Callable

from payloadbench.formats.openapi.reading import Spec
from payloadbench.model import times
from payloadbench.model.binding import Binder
from payloadbench.model.branches import ranked
from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.matching import Matchers
from payloadbench.model.types import Document, ListOf, MapOf, Nullable, Ref, Scalar, Type


def examples(
    spec: Spec, alias: str | None, generate: Callable[[], Document]
) -> tuple[list[Document], str]:
    """The messages, and a clause that says where they come from."""
    root = spec.model.root
    assert isinstance(root, Ref)
    found = spec.examples.get((alias or "", None)) or spec.examples.get((root.name, None), [])
    filler = _Filler(spec)
    fitting = [each for each in found if filler.fits(root, each)]
    unfit = len(found) - len(fitting)
    aside = f" (examples that do not fit it are left out: {unfit})" * bool(unfit)
    if fitting:
        return fitting, f"the schema's examples are measured{aside}"
    document = filler.filled(root, generate(), [])
    with_own = ", with its examples for properties" * bool(filler.used)
    return [document], f"a sample was generated from the schema{with_own}{aside}"


class _Filler:
    """Puts the examples of properties into a generated document."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.matchers = Matchers(spec.model)
        self.used = 0

    def fits(self, type_: Type, example: Document) -> bool:
        """An example with keys that the schema lacks would make every derived format lossy."""
        binder = Binder(self.spec.model)
        binder.matchers = self.matchers
        return binder.fits(type_, example) and not binder.unknown_keys

    def filled(self, type_: Type, value: Document, examples: list[Document]) -> Document:
        record = self.spec.model.record(type_)
        own = self.spec.examples.get((record.name, None), []) if record else []
        for example in examples + own:
            if self.fits(type_, example):
                self.used += 1
                return example
        match type_:
            case _ if value is None or type_ == DYNAMIC:
                return value
            case Nullable(inner):
                return self.filled(inner, value, [])
            case ListOf(item) if type(value) is list:
                return [self.filled(item, each, []) for each in value]
            case MapOf(_, item) if type(value) is dict:
                return {key: self.filled(item, each, []) for key, each in value.items()}
            case Scalar(logical="date") if type(value) is int:
                return times.format_timestamp(value * times.DAY, 0).partition("T")[0]
        if record is None or record.logical:
            return value
        if record.layout != "table":
            return self.filled(ranked(record, value, self.matchers)[0].type, value, [])
        return (
            value
            if type(value) is not dict
            else {
                f.key: self.filled(f.type, value[f.key], self.spec.examples[record.name, f.key])
                for f in record.fields
                if f.key in value
            }
        )
