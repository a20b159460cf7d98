"""Parses XML. Its documents are made later, from all the XML of a run and its schema."""

import codecs
import re
from contextlib import suppress

from lxml import etree

from payloadbench.errors import InputError
from payloadbench.formats.xml.markup import Source, documents_in, parse, prolog
from payloadbench.payloads.payload import Claim, File, Payload
from payloadbench.payloads.text import decode_text, error_at

_START = re.compile(r"(?i)(?!<!doctype html|<html[\s>])<(?:\?xml|!--|!DOCTYPE|[^\W\d])")
_ENCODING = re.compile(r"""(\s*<\?xml[^>]{0,100}?encoding\s*=\s*["'])([\w.:-]{1,40})""")
_NO_ENTITIES = "Entities are not expanded. Save the file with `xmllint --noent --dropdtd`"


def claim(file: File) -> Claim:
    if file.start.startswith("<?xml"):
        return "sure"
    # A Protobuf message whose first field has 60 bytes starts with a line feed and a <.
    return "likely" if file.is_text and _START.match(file.start) else None


def encoding_of(start: str) -> str:
    """The one that a declaration names. .NET declares UTF-16 for text that it saves in UTF-8."""
    named = found[2] if (found := _ENCODING.match(start)) else "utf-8"
    with suppress(LookupError, ValueError):
        if "<?xml".encode(named) == b"<?xml" and not codecs.lookup(named).name.startswith("utf"):
            return named
    return "utf-8"


def read_xml(file: File) -> Payload:
    encoding = encoding_of(file.data[:200].decode("latin-1"))
    text = decode_text(file.name, undeclared(file.name, file.data))
    # Each element and attribute is a value, but for an element that only wraps others.
    values = text.count("<") - text.count("</") - text.count("<!")
    file.limits.check("max_values", values, f"The number of values in {file.name}")
    sources, lines, line = [], [], max(file.line, 1)
    for part in _parts(text):
        bare = part.lstrip()
        lines.append(line + part.count("\n", 0, len(part) - len(bare)))
        sources.append(_source(file, bare.rstrip(" \t\n\x1a"), encoding, lines[-1]))
        line += part.count("\n")
    notes = [f"{file.name} holds several messages, measured one by one."] * (len(sources) > 1)
    documents = [None] * len(sources)
    return Payload(file.name, "XML", documents, "xml", notes=notes, lines=lines, sources=sources)


def undeclared(name: str, data: bytes) -> bytes:
    """Out of the encoding that its declaration names, if it is XML with one."""
    encoding = encoding_of(data[:200].decode("latin-1"))
    try:
        return data if encoding == "utf-8" else data.decode(encoding).encode()
    except UnicodeError:
        detail = f"{name} is not in {encoding}, which its declaration names."
        raise InputError("Unknown text encoding", detail, file=name) from None


def _parts(text: str) -> list[str]:
    """Most files end with the only end tag of their first element's name, and need no search."""
    name = re.match(r"<([^\s/>]*)", text[len(prolog(text)) :][:1000])
    end = f"</{name[1] if name else ''}>"
    is_one = text.count(end) == 1 and text.rstrip().endswith(end) and text.count("<?xml") < 2
    return [text] if is_one and text.count(f"<{end[2:-1]}") == 1 else list(documents_in(text))


def _source(file: File, text: str, encoding: str, line: int) -> Source:
    def refusal(offset: int, problem: str) -> InputError:
        before = "\n" * (line - 1)
        return error_at("Invalid XML", file.name, before + text, len(before) + offset, problem)

    if encoding == "utf-8" and (found := _ENCODING.match(text)) and found[2].lower() != encoding:
        text = f"{found[1]}UTF-8{text[found.end() :]}"
    if "<!ENTITY" in (head := prolog(text)) and "<!DOCTYPE" in head:
        raise refusal(head.index("<!ENTITY"), f"it declares an entity. {_NO_ENTITIES}")
    try:
        root = parse(text)
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? line \d+, column \d+$", "", error.msg).strip().rstrip(".")
        if "Excessive depth" in problem:
            raise file.limits.refusal("max_depth", f"The nesting in {file.name}") from None
        row, column = error.position
        offset = sum(len(each) + 1 for each in text.split("\n", row)[: row - 1]) + column - 1
        raise refusal(max(offset, 0), problem) from None
    # With a DTD that is not loaded, lxml lets these pass, and drops them from attributes.
    if "<!DOCTYPE" in head and (name := _unknown_entity(root)):
        raise refusal(max(text.find(f"&{name};"), 0), f"&{name}; needs its DTD. {_NO_ENTITIES}")
    return Source(text, encoding, root)


def _unknown_entity(root: etree._Element) -> str | None:
    log = root.getroottree().parser.error_log
    found = (re.match(r"Entity '(.+)' not defined", entry.message) for entry in log)
    return next((each[1] for each in found if each), None)
