"""JSON, MessagePack and CBOR, whose libraries take and return the document itself."""

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, ListOf, Record, Scalar, Type
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.building import Builder
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader
from payloadbench_worker.runtimes.js.syntax import Lines, first_of
from payloadbench_worker.runtimes.plan import Switch


def generate(template: str, schema: Schema) -> Program:
    return assemble(
        template, schema.model, _DocumentReader, _DocumentBuilder(schema.model).source()
    )


def generate_binary(name: str, schema: Schema) -> Program:
    if any(f.key == "__proto__" for record in schema.model.records() for f in record.fields):
        raise UnsupportedError(f"{name} renames the key __proto__ when it decodes.")
    return generate(name, schema)


def holds(type_: Type, at: str, packed: bool) -> str:
    """The test that tells one branch of a choice from the others."""
    match type_:
        case Scalar("string"):
            return f'typeof {at} === "string"'
        case Scalar("bool"):
            return f'typeof {at} === "boolean"'
        case Scalar("bytes"):
            return f"{at} instanceof Uint8Array"
        case Scalar():
            return f'typeof {at} === "number" || typeof {at} === "bigint"'
        case ListOf(blob=blob):
            return f'typeof {at} === "string"' if blob and packed else f"Array.isArray({at})"
    # Inference lists the object last, after everything else that `typeof` calls an object.
    return f'typeof {at} === "object"'


class _DocumentReader(Reader):
    switches = ("choice",)

    def key(self, field: Field) -> str:
        return field.key

    def switch(self, switch: Switch) -> Lines:
        # Integers and fractions share a test, and the first of them serves both.
        branches: dict[str, Lines] = {}
        for field, body in self.branches(switch, "m"):
            branches.setdefault(holds(field.type, "m", packed=True), body)
        return first_of(branches.items())

    def blob(self, at: str) -> str:
        return f"fromBase64({at})"


class _DocumentBuilder(Builder):
    def key(self, field: Field) -> str:
        return field.key

    def record(self, record: Record) -> Lines:
        if record.layout != "choice":
            return super().record(record)
        built = [(field.type, self.value(field.type, "v")) for field in record.fields]
        if all(value == "v" for _, value in built):
            return []
        branches = ((holds(t, "v", packed=False), [f"return {value};"]) for t, value in built)
        return first_of(branches)

    def blob(self, array: str) -> str:
        return f"toBase64({super().blob(array)})"
