"""msgpack-core, with the packing and unpacking code that an app would write for its classes."""

from payloadbench.formats.base import Schema
from payloadbench.model.types import Field, Record
from payloadbench_worker.runtimes.jvm.codecs.streaming import Streamer
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal

_VALUE_TYPES = {
    "bool_value": "BOOLEAN",
    "int_value": "INTEGER",
    "double_value": "FLOAT",
    "string_value": "STRING",
    "bytes_value": "BINARY",
    "list_value": "ARRAY",
    "object_value": "MAP",
}
_COUNT_DOWN = "for (; left > 0; left--)"


class _MessagePack(Streamer):
    template = "msgpack"
    source = "MessageUnpacker in"
    target = "MessagePacker out"
    scalars = {
        "Boolean": ("in.unpackBoolean()", "out.packBoolean({})"),
        "Integer": ("in.unpackInt()", "out.packInt({})"),
        "Long": ("in.unpackLong()", "out.packLong({})"),
        "BigInteger": ("in.unpackBigInteger()", "out.packBigInteger({})"),
        "Double": ("unpackNumber(in)", "out.packDouble({})"),
        "String": ("in.unpackString()", "out.packString({})"),
        "byte[]": (
            "in.readPayload(in.unpackBinaryHeader())",
            "out.packBinaryHeader({0}.length).writePayload({0})",
        ),
    }
    took_null = "in.tryUnpackNil()"
    write_null = "out.packNil();"
    skip = "in.skipValue();"

    def parse_list(self, java: str, item: str) -> Lines:
        return [
            "int left = in.unpackArrayHeader();",
            f"{java} value = new ArrayList<>(left);",
            *block(_COUNT_DOWN, [f"value.add({item});"]),
        ]

    def parse_map(self, java: str, item: str) -> Lines:
        return [
            "int left = in.unpackMapHeader();",
            f"{java} value = new LinkedHashMap<>(capacity(left));",
            *block(_COUNT_DOWN, [f"value.put(in.unpackString(), {item});"]),
        ]

    def each_key(self, lines: Lines) -> Lines:
        loop = block(_COUNT_DOWN, ["String key = in.unpackString();", *lines])
        return ["int left = in.unpackMapHeader();", *loop]

    def parse_choice(self, choice: Record) -> Lines:
        """The last branch takes whatever is left, so that doubles also get whole numbers."""
        *tested, last = sorted(choice.fields, key=lambda field: field.name == "double_value")
        cases = [f"case {_VALUE_TYPES[each.name]} -> {self.parse(each.type)};" for each in tested]
        cases.append(f"default -> {self.parse(last.type)};")
        return [*block("return switch (in.getNextFormat().getValueType())", cases)[:-1], "};"]

    def write_list(self, declaration: str, item: Lines) -> Lines:
        return ["out.packArrayHeader(value.size());", *block(f"for ({declaration} : value)", item)]

    def write_map(self, declaration: str, item: Lines) -> Lines:
        entry = ["out.packString(entry.getKey());", *item]
        loop = block(f"for ({declaration} : value.entrySet())", entry)
        return ["out.packMapHeader(value.size());", *loop]

    def write_field(self, field: Field, content: Lines) -> Lines:
        return [f"out.packString({literal(field.key)});", *content]

    def start_record(self, record: Record) -> Lines:
        absent = [
            f"if (value.{self.names.camel(record, field)} == null) size--;"
            for field in record.fields
            if field.presence != "required"
        ]
        return [f"int size = {len(record.fields)};", *absent, "out.packMapHeader(size);"]


def write(schema: Schema, package: str) -> Parts:
    return _MessagePack(schema).parts()
