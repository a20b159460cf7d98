"""Gives a run's XML its documents. One layout serves every payload, as one schema does."""

from collections.abc import Iterator, Sequence

from payloadbench.errors import InputError
from payloadbench.formats.base import Language, Schema
from payloadbench.formats.xml.layout import (
    Child,
    Declared,
    Layout,
    Learner,
    local,
    settle_keys,
    settle_values,
)
from payloadbench.formats.xml.markup import Markup, Source
from payloadbench.formats.xml.specs import XsdSpec, spec_of
from payloadbench.formats.xml.texts import Texts
from payloadbench.limits import Limits
from payloadbench.model.matching import Matchers
from payloadbench.model.names import fold, singular
from payloadbench.model.paths import listed
from payloadbench.model.types import INTEGER_RANGES, ListOf, Model, Nullable, Ref, Scalar, Type
from payloadbench.payloads.payload import Payload
from payloadbench.prepare import root_type

_KINDS = {"bool": "boolean", "float32": "number", "float64": "number"}


class XmlPayloads:
    def __init__(self, payloads: Sequence[Payload], xsd: Schema | None, limits: Limits) -> None:
        self.payloads = payloads
        self.declared = xsd.declared if isinstance(xsd, XsdSpec) else Declared()
        self.top = Layout("")
        learner = Learner(self.declared)
        for payload in payloads:
            try:
                for source in payload.sources:
                    learner.add(self.top, source.root)
            except RecursionError:
                raise limits.refusal("max_depth", f"The nesting in {payload.name}") from None
            if xsd and not is_declared(payload.sources, self.declared):
                raise _undeclared(payload, self.declared)
        settle_keys(self.top)
        self.root = Markup(self.top, []).root
        self.root_name = local(next(iter(self.top.children))) if self.root else ""
        self._regrouped: list[str] = []
        self.read()

    def read(self) -> None:
        settle_values(self.top)
        for payload in self.payloads:
            payload.markup = Markup(self.top, payload.sources)
            payload.documents = payload.markup.documents

    def spec(self) -> XsdSpec:
        """The XSD's types, with whatever its wildcards and substitutions let the messages add."""
        return spec_of({self.root_name: self.root.layout if self.root else self.top}, self.declared)

    def root_in(self, language: Language, schema: Schema) -> Schema:
        if not schema.declared_root and (name := root_type.named_root(schema, self.root_name)):
            return root_type.rooted(schema, name)
        documents = [document for payload in self.payloads for document in payload.documents]
        return root_type.root_for_documents(language, schema, documents)

    def fit(self, model: Model) -> None:
        """Text does not say what is a list or a number, and another language's schema does."""
        fitter = _Fitter(model)
        wrapper = model.record(model.root)
        is_wrapped = wrapper is not None and wrapper.layout == "wrapper"
        type_ = wrapper.fields[0].type if wrapper and is_wrapped else model.root
        fitter.element(self.root or Child(self.top), type_)
        self._regrouped = fitter.regrouped
        self.read()

    def notes(self) -> Iterator[str]:
        layouts = list(self.top.family())
        for payload in self.payloads:
            if payload.markup and payload.markup.has_comments:
                yield f"The comments in {payload.name} are left out of its sizes."
        as_text = [each.name for each in layouts if each.texts.are_numbers_kept_as_text]
        as_text += [
            f"{layout.name}.{attribute.key}"
            for layout in layouts
            for attribute in layout.attributes.values()
            if attribute.texts.are_numbers_kept_as_text
        ]
        if as_text:
            yield (
                f"The numbers in {_some(as_text)} stay text, since not all would come back as "
                "written. An XSD can give them a type."
            )
        if ordered := [each.name for each in layouts if each.is_ordered]:
            yield (
                f"Text or alternating elements fill {_some(ordered)}, so other formats hold their "
                "content as one list, which keeps its order."
            )
        if self._regrouped:
            yield (
                f"Elements alternate within {_some(self._regrouped)}. The schema has a field for "
                "each name, so other formats keep their order only within a name."
            )


def is_declared(sources: Sequence[Source], declared: Declared) -> bool:
    """An envelope, such as SOAP's, need not be."""
    return any(each.tag in declared.elements for source in sources for each in source.root.iter())


def markup_for_sample(spec: XsdSpec) -> Markup:
    assert isinstance(spec.model.root, Ref)
    tag = spec.tags.get(spec.model.root.name)
    if tag is None:
        elements = listed(list(spec.aliases))
        raise InputError("Not an element", f"Set the root (`message`) to one of: {elements}.")
    top = Layout("", children={tag: spec.declared.elements[tag]})
    # An element of open content is a string in the Model, so the sample has words for it.
    for layout in top.family():
        layout.has_text |= layout.is_leaf
    return Markup(top, [])


def _some(names: list[str]) -> str:
    return listed(list(dict.fromkeys(names)), 6)


def _undeclared(payload: Payload, declared: Declared) -> InputError:
    return InputError(
        "The payload does not fit the schema",
        f"{payload.name} has the root {payload.sources[0].root.tag}, and the XSD declares "
        f"{listed(list(declared.elements), 6)}. Check the namespace, or leave the XSD out.",
        file=payload.name,
    )


class _Fitter:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.matchers = Matchers(model)
        self.regrouped: list[str] = []
        self._seen: set[Layout] = set()

    def element(self, child: Child, type_: Type) -> None:
        type_, layout = _bare(type_), child.layout
        item = layout.only_child
        child.unwrapped = isinstance(type_, ListOf) and item is not None
        if isinstance(type_, ListOf) and item:
            self.element(item, type_.item)
        elif layout.is_leaf:
            self.texts(layout.texts, type_)
        elif (record := self.model.record(type_)) and layout not in self._seen:
            self._seen.add(layout)
            self.members(layout, record.name)

    def members(self, layout: Layout, record: str) -> None:
        matcher = self.matchers[record]
        if layout.is_ordered and not layout.is_mixed and not matcher.field(layout.content_key):
            layout.is_ordered = False
            self.regrouped.append(layout.name)
        for attribute in layout.attributes.values():
            if field := matcher.field(attribute.key):
                self.texts(attribute.texts, field.type)
        if field := matcher.field(layout.text_key):
            self.texts(layout.texts, field.type)
        lists = [each for each in matcher.record.fields if isinstance(each.type, ListOf)]
        taken = {fold(child.key) for child in layout.children.values()}
        plurals = {fold(singular(f.key)): f for f in lists if fold(f.key) not in taken}
        for child in layout.children.values():
            field = matcher.field(child.key)
            if field is None and (field := plurals.pop(fold(child.key), None)):
                child.key = field.key
            if field and isinstance(field.type, ListOf) and not self.wraps(child, field.type):
                child.repeats = True
                self.element(child, field.type.item)
            elif field:
                self.element(child, field.type)

    def wraps(self, child: Child, type_: ListOf) -> bool:
        """Whether the element holds the list, as opposed to being its only item."""
        layout, record = child.layout, self.model.record(_bare(type_.item))
        if child.repeats:
            return False
        if layout.is_leaf and not layout.has_text:
            # Nothing shows what its items are called.
            layout.children["item"] = Child(Layout("item"), key="item")
        item = layout.only_child
        return bool(item and not (record and self.matchers[record.name].field(item.key)))

    def texts(self, texts: Texts, type_: Type) -> None:
        if isinstance(type_, Scalar) and not type_.logical:
            kind = "integer" if type_.kind in INTEGER_RANGES else _KINDS.get(type_.kind, "string")
            texts.declared = {"type": kind}
        elif (enum := self.model.enum(type_)) and set(texts.values) <= {
            m.key for m in enum.members
        }:
            texts.declared = {"type": "string"}


def _bare(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Nullable) else type_
