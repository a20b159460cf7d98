"""How uploaded XML is laid out: what each kind of element holds, and under which keys.

A layout is to XML what a schema is to Protobuf. It has the names, namespaces and punctuation, so
that a document needs only the values. It is learned from the messages, on top of an XSD's, if any.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from payloadbench.formats.xml.texts import BLANKS, Texts

Element: TypeAlias = Any

XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
NIL = f"{XSI}nil"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(eq=False)
class Attribute:
    texts: Texts = field(default_factory=Texts)
    required: bool = False
    key: str = ""
    count: int = 0


@dataclass(eq=False)
class Child:
    layout: "Layout"
    repeats: bool = False
    required: bool = False
    namespaces: dict[str | None, str] | None = None
    key: str = ""
    # It only wraps a list, which stands in its place.
    unwrapped: bool = False
    count: int = 0


@dataclass(eq=False)
class Layout:
    name: str
    # Both by qualified name.
    attributes: dict[str, Attribute] = field(default_factory=dict)
    children: dict[str, Child] = field(default_factory=dict)
    texts: Texts = field(default_factory=Texts)
    # Attributes that describe the element, and are not data.
    constants: dict[str, str] = field(default_factory=dict)
    has_text: bool = False
    # Text stands between its children.
    is_mixed: bool = False
    # Its children are one list, since a field for each name would lose their order.
    is_ordered: bool = False
    text_key: str = "value"
    content_key: str = "content"
    count: int = 0
    # How the upload spells it.
    has_nil: bool = False
    has_cdata: bool = False
    closes_itself: bool = False

    @property
    def is_leaf(self) -> bool:
        return not (self.attributes or self.children)

    @property
    def only_child(self) -> Child | None:
        has_more = self.attributes or self.has_text or self.is_ordered or len(self.children) != 1
        return None if has_more else next(iter(self.children.values()))

    @cached_property
    def names(self) -> dict[str, str]:
        """By key, once those are settled. An attribute's has @ before it."""
        attributes = {each.key: f"@{name}" for name, each in self.attributes.items()}
        return attributes | {each.key: name for name, each in self.children.items()}

    def keeps_text(self, element: Element) -> bool:
        """If not, any text of that element is indentation."""
        return self.is_mixed or (self.has_text and not len(element))

    def family(self) -> Iterator["Layout"]:
        found, seen = [self], {self}
        for layout in found:
            yield layout
            for child in layout.children.values():
                if child.layout not in seen:
                    seen.add(child.layout)
                    found.append(child.layout)


@dataclass(frozen=True)
class Declared:
    """An XSD's global elements by qualified name, and its complex types by theirs."""

    elements: Mapping[str, Child] = field(default_factory=dict)
    types: Mapping[str, Layout] = field(default_factory=dict)


def local(name: str) -> str:
    return name.rpartition("}")[2]


def is_nil(element: Element) -> bool:
    is_bare = all(name.startswith(XSI) for name in element.attrib) and not len(element)
    return element.get(NIL) in ("true", "1") and is_bare and not element.text


class Learner:
    def __init__(self, declared: Declared) -> None:
        self.declared = declared
        # An element within one of its own name is more of its kind.
        self._above: dict[str, Layout] = {}

    def add(self, parent: Layout, element: Element, is_inline: bool = False) -> Child:
        """`is_inline` is within running text, where white space counts too."""
        tag = element.tag
        if (child := parent.children.get(tag)) is None:
            known = self.declared.elements.get(tag)
            layout = known.layout if known else self._above.get(tag) or Layout(local(tag))
            child = parent.children[tag] = Child(layout)
        if not child.count:
            child.namespaces = element.nsmap
        child.count += 1
        if NIL in element.attrib and is_nil(element):
            child.layout.has_nil = True
        else:
            self._learn(child.layout, element, is_inline)
        return child

    def _learn(self, layout: Layout, element: Element, is_inline: bool) -> None:
        layout.count += 1
        for name, text in element.items():
            if name == f"{XSI}type":
                self._extend(layout, element, text)
            elif name == _SPACE:
                is_inline = text == "preserve"
            elif name == NIL and text in ("false", "0"):
                continue
            if (attribute := layout.attributes.get(name)) is None:
                attribute = layout.attributes[name] = Attribute()
            attribute.texts.values[text] = None
            attribute.count += 1
        text = element.text or ""
        if not len(element):
            layout.texts.values[text] = None
            is_data = text.strip(BLANKS) or (text and (is_inline or "\n" not in text))
            layout.has_text |= bool(is_data)
            return
        text += "".join([each.tail or "" for each in element])
        if text.strip(BLANKS) or (text and is_inline):
            layout.is_mixed = layout.is_ordered = is_inline = True
        is_outermost = element.tag not in self._above
        self._above.setdefault(element.tag, layout)
        seen, last = set(), None
        for each in element:
            child = self.add(layout, each, is_inline)
            if child in seen:
                child.repeats = True
                layout.is_ordered |= child is not last
            seen.add(last := child)
        if is_outermost:
            del self._above[element.tag]

    def _extend(self, layout: Layout, element: Element, type_name: str) -> None:
        """Adds the members of the type that an element says it has."""
        prefix, _, name = type_name.strip().rpartition(":")
        namespace = element.nsmap.get(prefix or None)
        if more := self.declared.types.get(f"{{{namespace}}}{name}" if namespace else name):
            for tag, attribute in more.attributes.items():
                layout.attributes.setdefault(tag, Attribute(Texts(attribute.texts.declared)))
            for tag, child in more.children.items():
                layout.children.setdefault(tag, Child(child.layout, child.repeats))


def settle_keys(top: Layout) -> None:
    """`top` has the messages' roots as its children."""
    layouts = list(top.family())
    for layout in layouts:
        for name, attribute in list(layout.attributes.items()):
            texts = list(attribute.texts.values)
            is_constant = len(texts) == 1 and attribute.count == layout.count
            if name.startswith(XSI) and (is_constant or name.endswith("Location")):
                layout.constants[name] = texts[0]
                del layout.attributes[name]
        _name_members(layout)
    for layout in layouts[1:]:
        for child in layout.children.values():
            item = child.layout.only_child
            inner = item and item.layout.only_child
            child.unwrapped = bool(item and item.repeats and not (inner and inner.repeats))


def settle_values(top: Layout) -> None:
    for layout in top.family():
        if not layout.has_text and layout.texts.values:
            layout.texts.values = {"": None}
        layout.texts.settle(may_be_null=not layout.has_nil)
        for attribute in layout.attributes.values():
            attribute.texts.settle(may_be_null=True)


def _name_members(layout: Layout) -> None:
    """A bare name where that is free, as whoever wrote the same data in JSON would choose."""
    taken: Counter[str] = Counter()

    def claim(*wishes: str) -> str:
        key = next((wish for wish in wishes if not taken[wish]), wishes[-1])
        taken[key] += 1
        return key if taken[key] == 1 else f"{key}#{taken[key]}"

    uses = Counter(map(local, layout.children))
    for name, child in layout.children.items():
        namespace = name[1:].partition("}")[0]
        prefixes = [p for p, each in (child.namespaces or {}).items() if p and each == namespace]
        has_twin = prefixes and uses[local(name)] > 1
        child.key = claim(f"{prefixes[0]}:{local(name)}" if has_twin else local(name))
    for name, attribute in sorted(layout.attributes.items(), key=lambda pair: "}" in pair[0]):
        attribute.key = claim(local(name), f"@{local(name)}")
    layout.text_key, layout.content_key = claim("value", "#text"), claim("content", "#content")
