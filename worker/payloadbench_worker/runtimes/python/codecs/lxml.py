from payloadbench.formats.base import Schema
from payloadbench.formats.xml.mapping import ENTRY, ITEM, ROOT, element_name, type_label
from payloadbench.model.types import Field, ListOf, MapOf, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.plan import Entries, IfPresent, Leaf, Member, Step
from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.functions import DEEPEST_LOOP, Functions
from payloadbench_worker.runtimes.python.reading import Reader
from payloadbench_worker.runtimes.python.source import Lines, Source, block, literal, module
from payloadbench_worker.runtimes.routines import numbered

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


class _Reader(Reader):
    """`at` is always an element."""

    parameters = "element"

    def record(self, record: Record, read: list[Member]) -> Lines:
        """One walk over the children, since `find` would search them again for each field."""
        if record.layout == "choice":
            cases = [
                block(f"case {literal(type_label(each.field))}", self.read(each.step, "element"))
                for each in read
            ]
            return block('match element.get("type")', [line for case in cases for line in case])
        keys: dict[Step, list[str]] = {}
        for member in read:
            keys.setdefault(member.guarded, []).append(literal(member.field.key))
        plain = all(element_name(field.key) for field in record.fields)
        lines = ["key = child.tag" if plain else 'key = child.get("key", child.tag)']
        for step, names in sorted(keys.items(), key=lambda pair: -len(pair[1])):
            test = f"key == {names[0]}" if len(names) == 1 else f"key in {{{', '.join(names)}}}"
            lines += block(f"if {test}", [*self.read(step, "child"), "continue"])
        return block("for child in element", lines[:-1]) if keys else []

    def leaf(self, step: Leaf, at: str) -> Lines:
        if step.kind in ("string", "bool"):
            return self.use(f'{at}.text == "true"' if step.kind == "bool" else f'{at}.text or ""')
        return self.use(f"{'float' if step.kind.startswith('float') else 'int'}({at}.text)")

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return block(f'if not {at}.get("nil")', self.read(step.then, at, depth))

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        if depth >= DEEPEST_LOOP:
            return self.call(step, at)
        item = numbered("item", depth)
        body = self.use(f'{item}.get("key")') + self.read(step.value, item, depth + 1)
        return block(f"for {item} in {at}", body)


class _Filler(Functions[Type]):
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
            child = self._child(field.held, f"SubElement(element, {tag})", f"value[{key}]", 0)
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
