"""An XSD as layouts. Its includes and imports resolve only among the uploaded files."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lxml import etree

from payloadbench.errors import InputError
from payloadbench.formats.sources import Sources, missing_file
from payloadbench.formats.xml.layout import Attribute, Child, Declared, Element, Layout, local
from payloadbench.formats.xml.markup import parse, prolog
from payloadbench.formats.xml.texts import Texts
from payloadbench.model.types import Document

_TITLE = "Invalid XSD"
_XS = "{http://www.w3.org/2001/XMLSchema}"
_INTEGERS = {
    "byte": "int8",
    "unsignedByte": "uint8",
    "short": "int16",
    "unsignedShort": "uint16",
    "int": "int32",
    "unsignedInt": "uint32",
    "long": "int64",
    "unsignedLong": "uint64",
    "integer": "unbounded",
}
# As JSON Schema. Any other type is text.
_BUILT_IN: dict[str, dict[str, Document]] = {
    **{name: {"type": "integer", "format": kind} for name, kind in _INTEGERS.items()},
    "decimal": {"type": "number", "format": "unbounded"},
    "double": {"type": "number"},
    "float": {"type": "number", "format": "float"},
    "boolean": {"type": "boolean"},
    "dateTime": {"type": "string", "format": "date-time"},
    "date": {"type": "string", "format": "date"},
    "base64Binary": {"type": "string", "format": "byte"},
}


def declarations(files: Mapping[str, bytes]) -> Declared:
    maps, builder = _compiled(files), _Builder()
    elements = {n: e for n, e in maps.elements.items() if not n.startswith(_XS) and not e.abstract}
    types = {n: t for n, t in maps.types.items() if not n.startswith(_XS) and t.is_complex()}
    declared = Declared(
        {name: builder.child(element) for name, element in elements.items()},
        {name: builder.layout(type_, local(name)) for name, type_ in types.items()},
    )
    for type_, layout in builder.pending:
        builder.fill(type_, layout)
    return declared


def _schemas(name: str, content: bytes) -> list[Element]:
    """A WSDL may hold several."""
    text = content.decode(errors="replace").strip()
    # The W3C's schemas declare entities that they never use. Without the DTD, a use is an error.
    head = prolog(text)
    try:
        root = parse("\n" * head.count("\n") + text[len(head) :])
    except etree.XMLSyntaxError as error:
        raise InputError(_TITLE, f"{name}: {error.msg}.", file=name, line=error.lineno) from None
    found = list(root.iter(f"{_XS}schema"))
    if not found and not name.lower().endswith(".wsdl"):
        raise InputError(_TITLE, f"{name} has no xs:schema element.", file=name)
    return found


def _compiled(files: Mapping[str, bytes]) -> Any:
    # It takes a good part of a second to import, which most runs need not spend.
    import xmlschema

    schemas = [(name, each) for name, content in files.items() for each in _schemas(name, content)]
    if not schemas:
        raise InputError(_TITLE, f"{next(iter(files))} has no types.", file=next(iter(files)))
    # The library gets copies whose every location is another copy's, so it opens nothing else.
    copies = {name: f"{index}.xsd" for index, (name, _) in enumerate(schemas)}
    sources, included, absent = Sources(files), set(), []
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for index, (name, schema) in enumerate(schemas):
            for link in schema.xpath("*[@schemaLocation]"):
                location = link.attrib.pop("schemaLocation")
                if target := copies.get(sources.find(location, name) or ""):
                    link.set("schemaLocation", target)
                    included |= {target} if link.tag != f"{_XS}import" else set()
                elif link.tag == f"{_XS}import":
                    absent.append(missing_file(location, name))
                else:
                    raise missing_file(location, name)
            Path(folder, f"{index}.xsd").write_bytes(etree.tostring(schema, with_tail=False))
        paths = [Path(folder, f"{index}.xsd") for index in range(len(schemas))]
        outer = [str(path) for path in paths if path.name not in included] or [str(paths[0])]
        try:
            compiled = xmlschema.XMLSchema11([*outer], validation="lax", allow="local")
        # Told to go on past a fault, it may trip over what that left undefined.
        except (xmlschema.XMLSchemaException, RecursionError, AttributeError) as error:
            name, problem = schemas[0][0], str(error).replace(folder, "").partition("\n")[0]
            if isinstance(error, AttributeError):
                problem = "a type is incomplete, such as a restriction with no base"
            raise InputError(_TITLE, f"{name}: {problem.rstrip(':.')}.", file=name) from None
    # Other faults, such as an ambiguous content model, leave the types as they are.
    for fault in compiled.maps.all_errors:
        if fault.message.startswith(("unknown ", "missing ", "global ")):
            name = schemas[int(Path(fault.source.url or "0").stem)][0] if fault.source else ""
            raise next(iter(absent), InputError(_TITLE, f"{name}: {fault.message}.", file=name))
    return compiled.maps


class _Builder:
    """Types are filled from a queue, so they may recur."""

    def __init__(self) -> None:
        self.layouts: dict[int, Layout] = {}
        self.pending: list[tuple[Any, Layout]] = []

    def child(self, element: Any) -> Child:
        layout = self.layout(element.type, element.local_name)
        namespace, is_qualified = element.target_namespace, element.schema.element_form_default
        prefix = None if is_qualified == "qualified" else "ns"
        return Child(layout, namespaces={prefix: namespace} if "}" in element.name else None)

    def layout(self, type_: Any, name: str) -> Layout:
        if type_.is_simple() or type_.name == f"{_XS}anyType":
            texts = _texts(type_)
            return Layout(name, texts=texts, has_text=bool(texts.declared))
        if id(type_) not in self.layouts:
            self.layouts[id(type_)] = Layout(type_.local_name or name, closes_itself=True)
            self.pending.append((type_, self.layouts[id(type_)]))
        return self.layouts[id(type_)]

    def fill(self, type_: Any, layout: Layout) -> None:
        for name, attribute in type_.attributes.items():
            if name and attribute.use != "prohibited":
                layout.attributes[name] = Attribute(
                    _texts(attribute.type), attribute.use == "required"
                )
        if type_.has_simple_content():
            layout.texts, layout.has_text = _texts(type_.content), True
            return
        for element, required, repeats in _elements(type_.content, True, False):
            if earlier := layout.children.get(element.name):
                earlier.repeats |= earlier.required or required or repeats
            else:
                child = layout.children[element.name] = self.child(element)
                child.required, child.repeats = required and not element.nillable, repeats


def _elements(particle: Any, required: bool, repeats: bool) -> Iterator[tuple[Any, bool, bool]]:
    required, repeats = required and particle.min_occurs > 0, repeats or particle.max_occurs != 1
    if particle.max_occurs == 0:
        return
    if model := getattr(particle, "model", None):
        for inner in particle:
            yield from _elements(
                inner, required and (model != "choice" or len(particle) < 2), repeats
            )
    elif particle.name and not particle.abstract:
        # Another element may stand in for it.
        yield particle, required and not any(particle.iter_substitutes()), repeats


def _texts(type_: Any) -> Texts:
    """Where it allows any text, the messages decide."""
    if not type_.is_simple() or type_.is_union() or type_.name == f"{_XS}anySimpleType":
        return Texts()
    base = type_
    while base is not None and not type_.is_list():
        if (base.name or "").startswith(_XS) and base.local_name in _BUILT_IN:
            return Texts(_BUILT_IN[base.local_name])
        base = base.base_type
    names = type_.enumeration or []
    is_enum = names and all(type(name) is str and name for name in names)
    return Texts({"type": "string"} | ({"enum": names} if is_enum else {}))
