"""Uploaded XML as text. lxml would write it in its own spelling, which has another size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from payloadbench.formats.xml.documents import to_document, to_element
from payloadbench.formats.xml.layout import Element, Layout
from payloadbench.formats.xml.texts import BLANKS
from payloadbench.model.types import Document

# What is never closed takes the rest, so that damaged text is not searched again and again.
_TOKEN = re.compile(
    r"""(?P<text>[^<]++)
      | (?P<end></[^<>]*+>)
      | (?P<start><[^!?<>](?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>)
      | (?P<comment><!--.*?(?:-->|\Z))
      | (?P<cdata><!\[CDATA\[.*?(?:\]\]>|\Z))
      | (?P<other><\?.*?(?:\?>|\Z)|<!DOCTYPE[^\[>]*+(?:\[.*?(?:\]\s*+>|\Z)|>|\Z)|<)
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_A_TAG = re.compile(r"""("[^"]*"|'[^']*')|(\s++)(?=(/?>)?)""")


def parse(text: str) -> Element:
    """Loads no DTD, expands no entity, and reaches no network."""
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    return etree.fromstring(text.encode(), parser)


def prolog(text: str) -> str:
    """What stands before the root."""
    root = next((found for found in _TOKEN.finditer(text) if found.lastgroup == "start"), None)
    return text[: root.start()] if root else text


def documents_in(text: str) -> Iterator[str]:
    """The parts of a text that holds one document after another."""
    start = depth = end = 0
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup
        if end and kind in ("start", "other"):
            yield text[start : found.start()]
            start, end = found.start(), 0
        if kind in ("start", "end"):
            depth += -1 if kind == "end" else not found[0].endswith("/>")
            end = 0 if depth else found.end()
    yield text[start:]


@dataclass(frozen=True)
class Source:
    """One message."""

    text: str
    encoding: str
    root: Element


class Markup:
    """A payload's own XML. `top` has the roots of the run's messages as its children."""

    def __init__(self, top: Layout, sources: list[Source]) -> None:
        self.top = top
        only = top.only_child
        # A root that every message has is their type, and no part of their data.
        self.root = only if only and not only.layout.is_leaf else None
        self.has_comments = False
        self.documents = [self._document(source.root) for source in sources]
        texts = [self._unindented(source) for source in sources]
        self.messages = [t.encode(s.encoding) for t, s in zip(texts, sources, strict=True)]
        self._prolog = prolog(texts[0]) if texts else ""
        self._encoding = sources[0].encoding if sources else "utf-8"

    def write(self, document: Document) -> bytes:
        """For documents that were not uploaded, such as those of a sweep."""
        key, value = (self.root.key, document) if self.root else next(iter(document.items()))
        tag = self.top.names[key]
        text = etree.tostring(to_element(tag, self.top.children[tag], value), encoding="unicode")
        return (self._prolog + text).encode(self._encoding, "xmlcharrefreplace")

    def read(self, message: bytes) -> Document:
        return self._document(parse(message.decode(self._encoding)))

    def _document(self, root: Element) -> Document:
        child = self.top.children[root.tag]
        return to_document(child, root) if self.root else {child.key: to_document(child, root)}

    def _unindented(self, source: Source) -> str:
        parts, elements = [], source.root.iter()
        layout, keeps_text = self.top, False
        above: list[tuple[Layout, bool]] = []
        for found in _TOKEN.finditer(source.text):
            token, kind = found[0], found.lastgroup
            if kind == "text":
                if not keeps_text and not token.strip(BLANKS):
                    continue
            elif kind == "start":
                element = next(elements)
                inner = layout.children[element.tag].layout
                if "\n" in token:
                    token = _IN_A_TAG.sub(_on_one_line, token)
                if token.endswith("/>"):
                    inner.closes_itself |= not inner.has_nil
                else:
                    above.append((layout, keeps_text))
                    layout, keeps_text = inner, inner.keeps_text(element)
            elif kind == "end":
                layout, keeps_text = above.pop()
            elif kind == "comment":
                self.has_comments = True
                continue
            layout.has_cdata |= kind == "cdata"
            parts.append(token)
        return "".join(parts)


def _on_one_line(found: re.Match[str]) -> str:
    return " " * (not found[3]) if "\n" in (found[2] or "") else found[0]
