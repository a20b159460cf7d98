"""libthrift, on the classes that the Thrift compiler writes."""

from pathlib import Path

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema
from payloadbench.formats.thrift.wire import ENTRY_PREFIX, UUID, map_entry, map_types, wire_of
from payloadbench.model.types import Enum, Field, ListOf, MapOf, Record, Ref, Scalar, Type
from payloadbench_worker.runtimes.jvm import toolbox
from payloadbench_worker.runtimes.jvm.building import Builder, when_given
from payloadbench_worker.runtimes.jvm.java_types import JavaTypes
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.reading import Reader
from payloadbench_worker.runtimes.jvm.syntax import Lines, block
from payloadbench_worker.runtimes.plan import Each, Leaf, Member

# Each required field is a parameter of a constructor, and Java allows those 255 words.
_MOST_REQUIRED = 127
_DEEPEST_CONTAINER = 14


class _Types(JavaTypes):
    def of(self, type_: Type) -> str:
        if pair := map_types(self.model, type_):
            return super().of(MapOf(*pair))
        return "UUID" if type_ == UUID else super().of(type_)


class _Builder(Builder):
    def enum(self, enum: Enum, expression: str) -> str:
        return f"{self.names.of(enum.name)}.findByValue(toInt({expression}))"

    def record(self, record: Record) -> Lines:
        name = self.names.of(record.name)
        steps = [self._set(record, field) for field in record.fields]
        return [*self.fill(f"{name} value", f"new {name}()", steps), "return value;"]

    def _set(self, record: Record, field: Field) -> Lines:
        lines = [f"value.set{self.names.pascal(record, field)}({self.build(field.type, 'field')});"]
        if field.presence == "implicit" and field.default is not None:
            return [f"field = {self.given_or(field, field.default)};", *lines]
        return when_given(field.name, lines)

    def collection(self, type_: ListOf | MapOf) -> Lines:
        if (entry := map_entry(self.model, type_)) is None:
            return super().collection(type_)
        key, value = (self.build(f.type, f'map(item).get("{f.name}")') for f in entry.fields)
        return [
            f"{self.types.of(type_)} built = new LinkedHashMap<>(capacity(list(plain).size()));",
            *block("for (Object item : list(plain))", [f"built.put({key}, {value});"]),
            "return built;",
        ]


class _Reader(Reader):
    def field(self, member: Member) -> Lines:
        name = self.names.pascal(member.record, member.field)
        place = f"value.{self.names.camel(member.record, member.field)}"
        if member.record.is_union:
            place = f"value.{'bufferFor' if self._is_view(member.field.type) else 'get'}{name}()"
        return block(f"if (value.isSet{name}())", self.read(member.step, place))

    def leaf(self, step: Leaf, at: str) -> Lines:
        return super().leaf(step, f"copy({at})" if self._is_view(step.type) else at)

    def each(self, step: Each, at: str, depth: int) -> Lines:
        if map_entry(self.model, step.type):
            return self.pairs(step, at, depth, "keySet()", "values()")
        return super().each(step, at, depth)

    def _is_view(self, type_: Type) -> bool:
        """Thrift leaves binary values in the message."""
        return self.types.of(type_) == "ByteBuffer"


def _idl(types: JavaTypes, package: str) -> str:
    definitions = types.model.reachable().values()
    blocks = [[f"namespace java {package}"]]
    for enum in (each for each in definitions if isinstance(each, Enum)):
        numbers = dict.fromkeys(member.number for member in enum.members)
        members = [f"MEMBER_{index} = {number:d}," for index, number in enumerate(numbers)]
        blocks.append(block(f"enum {types.names.of(enum.name)}", members))
    records = [each for each in types.model.records() if not each.name.startswith(ENTRY_PREFIX)]
    blocks += [_struct(types, record) for record in reversed(records)]
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _struct(types: JavaTypes, record: Record) -> Lines:
    required = [field for field in record.fields if field.presence == "required"][:_MOST_REQUIRED]
    lines = [
        f"{field.number:d}: {'required' if field in required else 'optional'} "
        f"{_idl_type(types, field.type)} {types.names.camel(record, field)},"
        for field in record.fields
    ]
    return block(f"{'union' if record.is_union else 'struct'} {types.names.of(record.name)}", lines)


def _idl_type(types: JavaTypes, type_: Type, depth: int = 0) -> str:
    if depth > _DEEPEST_CONTAINER:
        raise UnsupportedError(
            "The Thrift compiler writes containers in containers as loops in loops, and beyond "
            f"{_DEEPEST_CONTAINER} levels javac takes too long: each level doubles its time."
        )
    if pair := map_types(types.model, type_):
        return f"map<{', '.join(_idl_type(types, each, depth + 1) for each in pair)}>"
    match type_:
        case Ref(name):
            return types.names.of(name)
        case Scalar("string"):
            return "string"
        case ListOf(item):
            return f"{wire_of(types.model, type_)}<{_idl_type(types, item, depth + 1)}>"
    return wire_of(types.model, type_)


def _run_compiler(source: Path, output: Path) -> None:
    options = ["-nowarn", "--allow-neg-keys", "--gen", "java:generated_annotations=suppress"]
    toolbox.run_program(["thrift", *options, "-out", str(output), "schema.thrift"], source)


def write(schema: Schema, package: str, protocol: str) -> Parts:
    types = _Types(schema.model, "ByteBuffer")
    idl = _idl(types, package)
    return Parts(
        "thrift",
        {"root": types.of(schema.model.root), "protocol": protocol},
        _Builder(types).members(),
        lambda sink: _Reader(types, sink).text(),
        generated=toolbox.generated({"schema.thrift": idl}, _run_compiler),
        schema=idl,
    )
