from payloadbench.formats.base import Schema
from payloadbench.formats.xml.mapping import ENTRY, ITEM, ROOT, element_name, type_label
from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions, numbered
from payloadbench_worker.runtimes.python.reading import LeafFunctions
from payloadbench_worker.runtimes.python.source import Lines, Source, block, literal, module

_SETUP = f"""\
from lxml.etree import Element, SubElement, XMLParser, fromstring, tostring

parser = XMLParser(huge_tree=True, resolve_entities=False)


def decode(message):
    return fromstring(message, parser)


def encode(root):
    return tostring(root, encoding="utf-8")


def build(value):
    root = Element("{ROOT}")
    fill(root, value)
    return root
"""
_CLASSES = {"bool": "bool", "string": "str", "float64": "float"}


def _type_of(field: Field) -> Type:
    return field.type if field.presence == "required" else Nullable(field.type)


class _Reader(LeafFunctions):
    parameters = "element"

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        if record is None:
            return self._read(type_, "element")
        if record.layout != "choice":
            return self._table(record)
        cases = [
            block(f"case {literal(type_label(field))}", self._read(field.type, "element"))
            for field in record.fields
        ]
        return block('match element.get("type")', [line for case in cases for line in case])

    def _table(self, record: Record) -> Lines:
        """One walk over the children, since `find` would search them again for each field."""
        keys: dict[Type, list[str]] = {}
        for field in record.fields:
            keys.setdefault(_type_of(field), []).append(literal(field.key))
        plain = all(element_name(field.key) for field in record.fields)
        lines = ["key = child.tag" if plain else 'key = child.get("key", child.tag)']
        for type_, names in sorted(keys.items(), key=lambda pair: -len(pair[1])):
            test = f"key == {names[0]}" if len(names) == 1 else f"key in {{{', '.join(names)}}}"
            lines += block(f"if {test}", [*self._read(type_, "child"), "continue"])
        return block("for child in element", lines[:-1]) if keys else []

    def _read(self, type_: Type, element: str, depth: int = 0) -> Lines:
        item = numbered("item", depth)
        match type_:
            case Nullable(inner):
                return block(f'if not {element}.get("nil")', self._read(inner, element, depth))
            case Scalar(kind="string"):
                return self.leaf(f'{element}.text or ""')
            case Scalar(kind="bool"):
                return self.leaf(f'{element}.text == "true"')
            case Scalar(kind):
                return self.leaf(
                    f"{'float' if kind.startswith('float') else 'int'}({element}.text)"
                )
            case ListOf(inner) if depth < DEEPEST_LOOP:
                return block(f"for {item} in {element}", self._read(inner, item, depth + 1))
            case MapOf(_, inner) if depth < DEEPEST_LOOP:
                entry = [f'key = {item}.get("key")', *self._read(inner, item, depth + 1)]
                return block(f"for {item} in {element}", entry)
        return [f"{self.function(type_)}({element})"]


class _Filler(Functions):
    parameters = "element, value"

    def body(self, type_: Type) -> Lines:
        record = self.model.record(type_)
        if record is None:
            return self._fill(type_, "element", "value")
        if record.layout == "choice":
            return self._choice(record)
        lines: Lines = []
        for field in record.fields:
            key, name = literal(field.key), element_name(field.key)
            tag = key if name else f'"{ENTRY}", key={key}'
            child = self._child(_type_of(field), f"SubElement(element, {tag})", f"value[{key}]", 0)
            lines += child if field.presence == "required" else block(f"if {key} in value", child)
        return lines

    def _choice(self, choice: Record) -> Lines:
        """The last branch takes whatever is left, so that doubles also get whole numbers."""
        lines: Lines = []
        *tested, last = sorted(choice.fields, key=lambda field: field.type == Scalar("float64"))
        for field in tested:
            test = f"if type(value) is {_class_of(field.type)}"
            lines += block(test, [*self._branch(field), "return"])
        return lines + self._branch(last)

    def _branch(self, field: Field) -> Lines:
        label = f'element.set("type", {literal(type_label(field))})'
        return [label, *self._fill(field.type, "element", "value")]

    def _child(self, type_: Type, made: str, value: str, depth: int) -> Lines:
        if isinstance(type_, Scalar) or self.model.record(type_):
            return self._fill(type_, made, value, depth)
        child = numbered("child", depth)
        return [f"{child} = {made}", *self._fill(type_, child, value, depth)]

    def _fill(self, type_: Type, element: str, value: str, depth: int = 0) -> Lines:
        key, item = numbered("key", depth + 1), numbered("item", depth)
        match type_:
            case Nullable(inner):
                nil = block(f"if {value} is None", [f'{element}.set("nil", "true")'])
                return nil + block("else", self._fill(inner, element, value, depth))
            case Scalar(kind="string"):
                return [f"{element}.text = {value}"]
            case Scalar(kind="bool"):
                return [f'{element}.text = "true" if {value} else "false"']
            case Scalar():
                return [f"{element}.text = str({value})"]
            case ListOf(inner) if depth < DEEPEST_LOOP:
                child = self._child(inner, f'SubElement({element}, "{ITEM}")', item, depth + 1)
                return block(f"for {item} in {value}", child)
            case MapOf(_, inner) if depth < DEEPEST_LOOP:
                made = f'SubElement({element}, "{ENTRY}", key={key})'
                child = self._child(inner, made, item, depth + 1)
                return block(f"for {key}, {item} in {value}.items()", child)
        return [f"{self.function(type_)}({element}, {value})"]


def _class_of(type_: Type) -> str:
    if isinstance(type_, Scalar):
        return _CLASSES.get(type_.kind, "int")
    return "list" if isinstance(type_, ListOf) else "dict"


def _write(schema: Schema) -> Source:
    return Source(module(_SETUP, _Filler(schema.model, "fill").text()))


LXML = FormatCodec("lxml", "xml", "lxml", ("lxml.etree",), _write, _Reader)
