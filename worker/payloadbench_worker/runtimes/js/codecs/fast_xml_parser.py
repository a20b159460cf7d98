"""fast-xml-parser, in its ordered form: an element is `{name: children, ":@": attributes}`."""

from payloadbench.formats.base import Schema
from payloadbench.formats.xml.mapping import ENTRY, ITEM, ROOT, element_name, type_label
from payloadbench.model.types import Field, ListOf, MapOf, Model, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.codecs.schemaless import holds
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader, each, item_at
from payloadbench_worker.runtimes.js.syntax import (
    Lines,
    block,
    identifiers,
    indent,
    literal,
    member,
    object_of,
    paragraphs,
    records_of,
    when,
)

_PARSERS = {"float64": "toDouble", "int64": "toInteger", "uint64": "toInteger"}
_REFUSED = {"__proto__", "constructor", "prototype"}


def generate(schema: Schema) -> Program:
    model = schema.model
    refused = sorted({f.key for record in records_of(model) for f in record.fields} & _REFUSED)
    return assemble("fast-xml-parser", model, _Reader, _Builder(model).source(), refused=refused)


class _Reader(Reader):
    """`at` is always an element."""

    def root(self) -> Lines:
        return self.value(self.model.root, "m[0]", 1)

    def record(self, record: Record) -> Lines:
        if record.layout == "choice":
            cases = [self.case(type_label(field), field.type, "m") for field in record.fields]
            return block('switch (m[":@"].type)', [line for case in cases for line in case])
        cases = [
            self.case(f"${f.key}" if f.key in _REFUSED else f.key, _type_of(f), "node")
            for f in record.fields
        ]
        switch = block("switch (keyOf(node))", [line for case in cases for line in case])
        return block("for (const node of childrenOf(m))", switch)

    def case(self, label: str, type_: Type, at: str) -> Lines:
        return [f"case {literal(label)}:", *indent([*self.value(type_, at, 1), "break;"])]

    def value(self, type_: Type, at: str, depth: int) -> Lines:
        item = item_at(depth)
        match type_:
            case Nullable(inner):
                return when(f'!{at}[":@"]?.nil', self.value(inner, at, depth))
            case ListOf(inner):
                return each(f"childrenOf({at})", depth, self.value(inner, item, depth + 1))
            case MapOf(_, inner):
                body = self.leaf("string", f"keyOf({item})") + self.value(inner, item, depth + 1)
                return each(f"childrenOf({at})", depth, body)
        return super().value(type_, at, depth)

    def scalar(self, type_: Scalar, at: str) -> Lines:
        text = f"textOf({at})"
        if type_.kind in ("string", "bool"):
            return self.leaf(type_.kind, f'{text} === "true"' if type_.kind == "bool" else text)
        return self.leaf(type_.kind, f"{_PARSERS.get(type_.kind, 'Number')}({text})")


class _Builder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.names = identifiers(model.reachable())

    def source(self) -> str:
        root = self.element(self.model.root, "v", literal(ROOT))
        functions = [block("function build(v)", [f"return [{root}];"])]
        for record in records_of(self.model):
            name = f"function build{self.names[record.name]}"
            if record.layout == "choice":
                functions.append(block(f"{name}(v, name, attributes)", self.choice(record)))
            else:
                functions.append(block(f"{name}(v)", self.table(record)))
        return paragraphs(functions)

    def table(self, record: Record) -> Lines:
        lines = ["const nodes = [];"]
        for field in record.fields:
            at, name = member("v", field.key), element_name(field.key)
            attributes = None if name else object_of([("key", literal(field.key))])
            node = self.element(_type_of(field), at, literal(name or ENTRY), attributes)
            push = [f"nodes.push({node});"]
            lines += push if field.presence == "required" else when(f"{at} !== undefined", push)
        return [*lines, "return nodes;"]

    def choice(self, record: Record) -> Lines:
        lines = []
        for field in record.fields:
            test = holds(field.type, "v", packed=False)
            if field.name == "int_value":
                test = 'typeof v === "bigint" || Number.isSafeInteger(v)'
            attributes = f"{{ ...attributes, type: {literal(type_label(field))} }}"
            lines.append(f"if ({test}) return {self.element(field.type, 'v', 'name', attributes)};")
        return lines

    def element(self, type_: Type, at: str, name: str, attributes: str | None = None) -> str:
        """`name` and `attributes` are expressions."""
        if isinstance(type_, Nullable):
            nil = f'{{ ...{attributes}, nil: "true" }}' if attributes else '{ nil: "true" }'
            present = self.element(type_.inner, at, name, attributes)
            return f'{at} === null ? {{ [{name}]: [], ":@": {nil} }} : {present}'
        record = self.model.record(type_)
        if record and record.layout == "choice":
            return f"build{self.names[record.name]}({at}, {name}, {attributes or 'null'})"
        rest = f', ":@": {attributes}' if attributes else ""
        return f"{{ [{name}]: {self.children(type_, at)}{rest} }}"

    def children(self, type_: Type, at: str) -> str:
        match type_:
            case ListOf(inner):
                return f"{at}.map((item) => ({self.element(inner, 'item', literal(ITEM))}))"
            case MapOf(_, inner):
                node = self.element(inner, "item", literal(ENTRY), "{ key }")
                return f"Object.entries({at}).map(([key, item]) => ({node}))"
            case Scalar(kind):
                text = {"string": at, "float64": f"fromDouble({at})"}.get(kind, f"String({at})")
                return f'[{{ "#text": {text} }}]'
        record = self.model.record(type_)
        assert record is not None
        return f"build{self.names[record.name]}({at})"


def _type_of(field: Field) -> Type:
    return field.type if field.presence == "required" else Nullable(field.type)
