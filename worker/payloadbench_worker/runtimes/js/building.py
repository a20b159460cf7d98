"""Writes `build` for libraries that take plain objects: only what they cannot take is copied."""

from payloadbench.model.types import (
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)
from payloadbench_worker.runtimes.js.reading import blob_array
from payloadbench_worker.runtimes.js.syntax import (
    Lines,
    block,
    entry,
    identifiers,
    indent,
    member,
    paragraphs,
)


class Builder:
    """Methods take `at`, the expression that holds a value, and return it if nothing changes."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.names = identifiers(model.reachable())
        # Records that need a function: those that change, and so all that can hold one of those.
        self.changed: set[str] = set()

    def source(self) -> str:
        records = self.model.records()
        # Inner records come last, and going backwards mostly settles this in one pass.
        settled = False
        while not settled:
            settled = True
            for record in reversed(records):
                if record.name not in self.changed and self.record(record):
                    self.changed.add(record.name)
                    settled = False
        root = block("function build(v)", [f"return {self.value(self.model.root, 'v')};"])
        functions = (
            block(f"function build{self.names[record.name]}(v)", self.record(record))
            for record in records
            if record.name in self.changed
        )
        return paragraphs([root, *functions])

    def record(self, record: Record) -> Lines:
        """The body of the record's function, or nothing if it needs none."""
        entries = []
        for field in record.fields:
            at = member("v", self.key(field))
            built, key = self.field(record, field, at), self.built_key(field)
            if built != at or key != self.key(field):
                entries.append(f"{entry(key, built)},")
        return ["return {", *indent(["...v,", *entries]), "};"] if entries else []

    def key(self, field: Field) -> str:
        return field.name

    def built_key(self, field: Field) -> str:
        return self.key(field)

    def field(self, record: Record, field: Field, at: str) -> str:
        return self.value(field.held, at)

    def value(self, type_: Type, at: str) -> str:
        match type_:
            case Scalar():
                return self.scalar(type_, at)
            case Nullable(inner):
                return unless_absent(at, self.value(inner, at))
            case ListOf(blob=True):
                array = blob_array(type_)
                wide = array.startswith("Big")
                return self.blob(f"{array}.from({at}, BigInt)" if wide else f"new {array}({at})")
            case ListOf(item):
                built = self.value(item, "item")
                return at if built == "item" else f"{at}.map((item) => {built})"
            case MapOf(_, value):
                built = self.value(value, "item")
                return at if built == "item" else f"mapValues({at}, (item) => {built})"
        return self.named(type_, at)

    def scalar(self, type_: Scalar, at: str) -> str:
        return at

    def blob(self, array: str) -> str:
        """What the library takes for a typed array's bytes."""
        return f"new Uint8Array({array}.buffer)"

    def named(self, type_: Ref, at: str) -> str:
        if enum := self.model.enum(type_):
            return self.enum(enum, at)
        return f"build{self.names[type_.name]}({at})" if type_.name in self.changed else at

    def enum(self, enum: Enum, at: str) -> str:
        return at


def unless_absent(at: str, built: str) -> str:
    return at if built == at else f"{at} == null ? {at} : {built}"
