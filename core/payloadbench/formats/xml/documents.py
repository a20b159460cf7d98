"""Between elements and documents, by a layout."""

from lxml import etree

from payloadbench.formats.xml.layout import NIL, Child, Element, Layout, is_nil
from payloadbench.model.documents import NOT_IN_XML
from payloadbench.model.types import Document


def to_document(child: Child, element: Element) -> Document:
    layout = child.layout
    if layout.has_nil and is_nil(element):
        return None
    if child.unwrapped:
        return [to_document(layout.children[each.tag], each) for each in element]
    text = (element.text or "") if layout.keeps_text(element) else ""
    if layout.is_leaf:
        return layout.texts.value(text)
    document = {
        attribute.key: attribute.texts.value(value)
        for name, value in element.items()
        if (attribute := layout.attributes.get(name))
    }
    if layout.is_ordered:
        content: list[Document] = [text] * bool(text)
        for each in element:
            inner = layout.children[each.tag]
            content.append({inner.key: to_document(inner, each)})
            content += [each.tail] * bool(each.tail and layout.is_mixed)
        return document | {layout.content_key: content}
    if text:
        document[layout.text_key] = layout.texts.value(text)
    for each in element:
        inner = layout.children[each.tag]
        if inner.repeats:
            document.setdefault(inner.key, []).append(to_document(inner, each))
        else:
            document[inner.key] = to_document(inner, each)
    return document


def to_element(tag: str, child: Child, value: Document, parent: Element = None) -> Element:
    layout, namespaces = child.layout, child.namespaces
    if parent is None:
        element = etree.Element(tag, nsmap=namespaces)  # type: ignore[arg-type]
    else:
        element = etree.SubElement(parent, tag, nsmap=namespaces)  # type: ignore[arg-type]
    if value is None and layout.has_nil:
        element.set(NIL, "true")
        return element
    element.attrib.update(list(layout.constants.items()))
    if child.unwrapped:
        ((item_tag, item),) = layout.children.items()
        for each in value:
            to_element(item_tag, item, each, element)
    elif layout.is_leaf:
        _set_text(layout, element, value)
    else:
        _fill(layout, element, value)
    if not (len(element) or element.text or layout.closes_itself):
        element.text = ""
    return element


def _set_text(layout: Layout, element: Element, value: Document) -> None:
    if text := NOT_IN_XML.sub("\ufffd", layout.texts.text(value)):
        element.text = etree.CDATA(text) if layout.has_cdata and "]]>" not in text else text


def _fill(layout: Layout, element: Element, document: dict[str, Document]) -> None:
    names = layout.names
    for key, value in document.items():
        if key == layout.text_key:
            _set_text(layout, element, value)
        elif key == layout.content_key:
            _fill_in_order(layout, element, value)
        elif (name := names[key]).startswith("@"):
            element.set(name[1:], layout.attributes[name[1:]].texts.text(value))
        else:
            for each in value if layout.children[name].repeats else [value]:
                to_element(name, layout.children[name], each, element)


def _fill_in_order(layout: Layout, element: Element, content: list[Document]) -> None:
    last = None
    for item in content:
        if type(item) is dict:
            for key, value in item.items():
                tag = layout.names[key]
                last = to_element(tag, layout.children[tag], value, element)
        elif last is None:
            element.text = (element.text or "") + item
        else:
            last.tail = (last.tail or "") + item
