"""Uploaded OpenAPI and JSON Schema files, as a Schema."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.openapi.documents import Documents, is_api, items, part
from payloadbench.formats.openapi.loading import TITLE
from payloadbench.formats.openapi.modelling import Modeller
from payloadbench.formats.openapi.operations import with_bodies
from payloadbench.formats.openapi.shapes import Shapes, label_of
from payloadbench.formats.roots import referenced_by
from payloadbench.model.dynamic import DYNAMIC
from payloadbench.model.names import pascal_case
from payloadbench.model.paths import listed
from payloadbench.model.types import Document, Model, Record, Ref, innermost

_TYPES = ("object", "array", "string", "number", "integer", "boolean")
_KEYWORDS = {"$ref", "allOf", "oneOf", "anyOf", "items", "properties", "additionalProperties"}
_SECTIONS = (("components", "schemas"), ("$defs",), ("definitions",))


class Spec(Schema, frozen=True):
    """What is said of a type counts only once the root is known to need it."""

    remarks: dict[str, list[tuple[str, str]]] = {}
    faults: dict[str, InputError] = {}
    # By a definition or alias, and a property's key or None.
    examples: dict[tuple[str, str | None], list[Document]] = {}


def read(files: Mapping[str, bytes]) -> Spec:
    documents = Documents(files)
    shapes = Shapes(documents)
    named: dict[str, Document] = {}
    wholes = []
    for file, name, node, is_whole in _named(documents):
        name = name if name not in named else f"{label_of(file)}.{name}"
        named[name] = node
        wholes += [name] * is_whole
    for name, node in named.items():
        for base in items(node, "allOf"):
            with suppress(InputError):
                shapes.heirs[id(documents.followed(base))].append((name, node))
    bodies = [body for _, found in with_bodies(documents) for body in found]
    named |= {body.name: body.schema for body in bodies}
    if not named:
        raise next(iter(documents.faults.values()), None) or InputError(
            TITLE, f"{listed(list(files), 5)} holds no schema, and no operation with a JSON body."
        )
    modeller = Modeller(shapes)
    aliases = {name: root.name for name, root in modeller.model(named).items()}
    definitions = modeller.definitions
    roots = list(dict.fromkeys(aliases[name] for name in (*(b.name for b in bodies), *named)))
    roots = [name for name in roots if _holds_fields(Model(Ref(name), definitions))] or roots
    outermost = {aliases[name] for name in wholes} - referenced_by(roots, definitions)
    outermost = {aliases[wholes[0]]} if len(wholes) == 1 else outermost
    declared = outermost.pop() if len(outermost) == 1 and not bodies else None
    roots = list(dict.fromkeys([declared or roots[0], *roots]))
    examples = modeller.examples | {
        (body.name, None): body.examples for body in bodies if body.examples
    }
    for body in bodies:
        key = (aliases[body.name], None)
        examples[key] = examples.get(key) or body.examples
    return Spec(
        Model(Ref(roots[0]), definitions),
        "uploaded",
        roots=tuple(roots),
        declared_root=declared,
        aliases=aliases,
        remarks=modeller.remarks,
        faults=modeller.faults,
        examples=examples,
    )


def _named(documents: Documents) -> Iterator[tuple[str, str, Document, bool]]:
    """Each schema with its file and name, and whether it is the whole file."""
    for file, top in documents.tops.items():
        node = part(top)
        if "type" in node and type(node["type"]) is str and node["type"] not in _TYPES:
            continue
        if not is_api(top) and (node.get("type") in _TYPES or _KEYWORDS & node.keys()):
            title = node.get("title")
            yield file, pascal_case(title if type(title) is str else label_of(file)), node, True
        for section in _SECTIONS:
            yield from ((file, name, each, False) for name, each in part(top, *section).items())


def _holds_fields(model: Model) -> bool:
    """A named string or enum is hardly meant as a payload, and an untyped value fits any."""
    root = model.record(model.root)
    assert isinstance(root, Record)
    if root.layout != "wrapper":
        return True
    inner = root.fields[0].type
    return innermost(inner) not in (inner, DYNAMIC)


def notes_for(spec: Spec) -> list[str]:
    """For the types that the root uses. Raises `InputError` if one of them could not be read."""
    places = defaultdict(list)
    for name in spec.model.reachable():
        if name in spec.faults:
            raise spec.faults[name]
        for text, place in spec.remarks.get(name, ()):
            places[text].append(place)
    return [text.format(listed(list(dict.fromkeys(each)), 6)) for text, each in places.items()]
