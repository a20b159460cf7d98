"""fast-xml-parser, in its ordered form: an element is `{name: children, ":@": attributes}`."""

from payloadbench.formats.base import Schema
from payloadbench.formats.xml.mapping import ENTRY, ITEM, ROOT, element_name, type_label
from payloadbench.model.types import ListOf, MapOf, Model, Nullable, Record, Scalar, Type
from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.js.codecs.schemaless import holds
from payloadbench_worker.runtimes.js.program import assemble
from payloadbench_worker.runtimes.js.reading import Reader, item_at, loop
from payloadbench_worker.runtimes.js.syntax import (
    Lines,
    block,
    identifiers,
    indent,
    literal,
    member,
    object_of,
    paragraphs,
    when,
)
from payloadbench_worker.runtimes.plan import Each, Entries, IfPresent, Leaf, Member

_PARSERS = {"float64": "toDouble", "int64": "toInteger", "uint64": "toInteger"}
_REFUSED = {"__proto__", "constructor", "prototype"}


def generate(schema: Schema) -> Program:
    model = schema.model
    refused = sorted({f.key for record in model.records() for f in record.fields} & _REFUSED)
    return assemble("fast-xml-parser", model, _Reader, _Builder(model).source(), refused=refused)


class _Reader(Reader):
    """`at` is always an element."""

    message = "m[0]"

    def record(self, record: Record, read: list[Member]) -> Lines:
        cases: Lines = []
        is_choice = record.layout == "choice"
        for each in read:
            key = each.field.key
            label = type_label(each.field) if is_choice else f"${key}" if key in _REFUSED else key
            body = self.read(each.step, "m") if is_choice else self.read(each.guarded, "node")
            cases += [f"case {literal(label)}:", *indent([*body, "break;"])]
        if is_choice:
            return block('switch (m[":@"].type)', cases)
        return block("for (const node of childrenOf(m))", block("switch (keyOf(node))", cases))

    def if_present(self, step: IfPresent, at: str, depth: int) -> Lines:
        return when(f'!{at}[":@"]?.nil', self.read(step.then, at, depth))

    def each(self, step: Each, at: str, depth: int) -> Lines:
        return super().each(step, f"childrenOf({at})", depth)

    def entries(self, step: Entries, at: str, depth: int) -> Lines:
        item = item_at(depth)
        body = self.use("string", f"keyOf({item})") + self.read(step.value, item, depth + 1)
        return loop(f"childrenOf({at})", depth, body)

    def leaf(self, step: Leaf, at: str) -> Lines:
        text = f"textOf({at})"
        if step.kind in ("string", "bool"):
            return self.use(step.kind, f'{text} === "true"' if step.kind == "bool" else text)
        return self.use(step.kind, f"{_PARSERS.get(step.kind, 'Number')}({text})")


class _Builder:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.names = identifiers(model.reachable())

    def source(self) -> str:
        root = self.element(self.model.root, "v", literal(ROOT))
        functions = [block("function build(v)", [f"return [{root}];"])]
        for record in self.model.records():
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
            node = self.element(field.held, at, literal(name or ENTRY), attributes)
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
