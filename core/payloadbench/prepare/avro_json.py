"""Avro's own JSON wraps each union's value in its type's name: {"string": "x"}."""

from payloadbench.model.types import (
    Document,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)

_TAGS = {
    "bool": "boolean",
    "int32": "int",
    "int64": "long",
    "float32": "float",
    "float64": "double",
}


class _NotTaggedError(Exception):
    pass


def without_tags(model: Model, documents: list[Document]) -> list[Document]:
    """Plain documents. They are taken as tagged only if every nullable value in them is."""
    try:
        return [_plain(model, model.root, document) for document in documents]
    except _NotTaggedError:
        return documents


def _is_tag(tag: str, type_: Type) -> bool:
    match type_:
        case Scalar(kind, size=size):
            # A fixed type's name is not in the Model. Some writers add the logical type.
            return size is not None or tag.partition(".")[0] == _TAGS.get(kind, kind)
        case Ref(name):
            return tag in (name, name.rpartition(".")[2])
    return tag == ("array" if isinstance(type_, ListOf) else "map")


def _nullable(model: Model, type_: Type, value: Document) -> Document:
    record = model.record(type_)
    if value is None or (record and record.layout != "table"):
        return _plain(model, type_, value)
    if type(value) is not dict or len(value) != 1 or not _is_tag(next(iter(value)), type_):
        raise _NotTaggedError
    return _plain(model, type_, next(iter(value.values())))


def _plain(model: Model, type_: Type, value: Document) -> Document:
    match type_:
        case Nullable(inner):
            return _nullable(model, inner, value)
        case ListOf(item) if type(value) is list:
            return [_plain(model, item, inner) for inner in value]
        case MapOf(_, item) if type(value) is dict:
            return {key: _plain(model, item, inner) for key, inner in value.items()}
    record = model.record(type_)
    return _record(model, record, value) if record and type(value) is dict else value


def _record(model: Model, record: Record, value: dict[str, Document]) -> Document:
    """Unions of several types keep their tags, which binding reads."""
    plain = dict(value)
    for field in record.fields:
        if field.key in value:
            is_nullable = record.layout == "table" and field.presence == "optional"
            read = _nullable if is_nullable else _plain
            plain[field.key] = read(model, field.type, value[field.key])
    return plain
