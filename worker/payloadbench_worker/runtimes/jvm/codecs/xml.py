"""Woodstox's pull parser, since no data binder can follow the whole of the XML mapping."""

from payloadbench.formats.base import Schema
from payloadbench.formats.xml.mapping import ENTRY, ITEM, element_name, type_label
from payloadbench.model.types import Field, Record
from payloadbench_worker.runtimes.jvm.codecs.streaming import Streamer
from payloadbench_worker.runtimes.jvm.program import Parts
from payloadbench_worker.runtimes.jvm.syntax import Lines, block, literal

_EACH_CHILD = "while (in.nextTag() == START_ELEMENT)"


def _element(name: str, content: Lines) -> Lines:
    return [f"out.writeStartElement({literal(name)});", *content, "out.writeEndElement();"]


def _entry(key: str, content: Lines) -> Lines:
    return _element(ENTRY, [f'out.writeAttribute("key", {key});', *content])


class _Xml(Streamer):
    """Parsing starts at an element's start tag and stops at its end tag."""

    template = "xml"
    source = "XMLStreamReader2 in"
    target = "XMLStreamWriter2 out"
    scalars = {
        "Boolean": ("in.getElementAsBoolean()", "out.writeBoolean({})"),
        "Integer": ("in.getElementAsInt()", "out.writeInt({})"),
        "Long": ("in.getElementAsLong()", "out.writeLong({})"),
        "BigInteger": ("in.getElementAsInteger()", "out.writeInteger({})"),
        "Double": ("in.getElementAsDouble()", "out.writeDouble({})"),
        "String": ("in.getElementText()", "out.writeCharacters({})"),
    }
    took_null = "tookNil(in)"
    write_null = 'out.writeAttribute("nil", "true");'
    skip = "in.skipElement();"

    def parse_list(self, java: str, item: str) -> Lines:
        return [f"{java} value = new ArrayList<>();", *block(_EACH_CHILD, [f"value.add({item});"])]

    def parse_map(self, java: str, item: str) -> Lines:
        loop = block(_EACH_CHILD, [f"value.put(keyOf(in), {item});"])
        return [f"{java} value = new LinkedHashMap<>();", *loop]

    def each_key(self, lines: Lines) -> Lines:
        return block(_EACH_CHILD, ["String key = keyOf(in);", *lines])

    def parse_choice(self, choice: Record) -> Lines:
        *tested, last = choice.fields
        cases = [f"case {literal(type_label(each))} -> {self.parse(each.type)};" for each in tested]
        cases.append(f"default -> {self.parse(last.type)};")
        return [*block('return switch (in.getAttributeValue(null, "type"))', cases)[:-1], "};"]

    def write_list(self, declaration: str, item: Lines) -> Lines:
        return block(f"for ({declaration} : value)", _element(ITEM, item))

    def write_map(self, declaration: str, item: Lines) -> Lines:
        return block(f"for ({declaration} : value.entrySet())", _entry("entry.getKey()", item))

    def write_field(self, field: Field, content: Lines) -> Lines:
        name = element_name(field.key)
        return _element(name, content) if name else _entry(literal(field.key), content)

    def start_branch(self, branch: Field) -> Lines:
        return [f'out.writeAttribute("type", {literal(type_label(branch))});']


def write(schema: Schema, package: str) -> Parts:
    return _Xml(schema).parts()
