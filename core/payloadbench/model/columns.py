"""Gathers the values that documents give each field, before they are bound."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from msgspec.structs import replace

from payloadbench.model.branches import attempts
from payloadbench.model.documents import columns_of
from payloadbench.model.logical import Embedded
from payloadbench.model.matching import Matcher, Matchers, entry_of, untag
from payloadbench.model.paths import key_step, path_of
from payloadbench.model.types import (
    Document,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
)

# A record's name and its field's, or None for the root.
Owner = tuple[str, str] | None
_Part = tuple[Owner, Type, list[Document], str]


@dataclass
class Column:
    owner: Owner
    type: Type
    # The first that reaches it.
    path: str
    values: list[Document] = field(default_factory=list)


def columns(
    model: Model, documents: list[Document], is_wanted: Callable[[Type], bool]
) -> list[Column]:
    """Values that contradict the Model may be missed or included. Binding refuses them later."""
    is_wanted = cache(is_wanted)
    matchers, leading = Matchers(model), _leading_to(model, is_wanted)
    found: dict[tuple[Owner, Type], Column] = {}
    pending: deque[_Part] = deque([(None, model.root, documents, "")] * leading(model.root))
    while pending:
        owner, type_, values, steps = pending.popleft()
        if is_wanted(type_):
            column = found.setdefault((owner, type_), Column(owner, type_, path_of(steps)))
            column.values += (value for value in values if value is not None)
        match type_:
            case Nullable(inner):
                pending.append((owner, inner, values, steps))
            case ListOf(item) if leading(item):
                items = list(chain.from_iterable(_only(list, values)))
                if entry_of(type_, model):
                    pairs = chain.from_iterable(map(dict.items, _only(dict, values)))
                    items += ({"key": key, "value": value} for key, value in pairs)
                pending.append((owner, item, items, f"{steps}[]"))
            case MapOf(key, item) if leading(key) or leading(item):
                maps = _only(dict, values)
                pending.append((owner, key, list(chain.from_iterable(maps)), steps))
                items = [value for each in maps for value in each.values()]
                pending.append((owner, item, items, f"{steps}.*"))
            case Scalar(logical=Embedded(name)):
                pending.append((owner, Ref(name), _only(dict, values), steps))
            case Ref(name) if model.record(type_):
                pending += (
                    ((name, each.name), each.type, items, steps + step)
                    for each, items, step in _by_field(matchers, matchers[name], values, leading)
                    if items
                )
    return [column for column in found.values() if column.values]


def with_types(model: Model, changed: dict[tuple[Owner, Type], Type]) -> Model:
    """The Model with other types for some columns."""

    def swapped(owner: Owner, type_: Type) -> Type:
        match type_:
            case ListOf(item):
                return replace(type_, item=swapped(owner, item))
            case MapOf(key, value):
                return MapOf(swapped(owner, key), swapped(owner, value))
            case Nullable(inner):
                return Nullable(swapped(owner, inner))
        return changed.get((owner, type_), type_)

    definitions = dict(model.definitions)
    for name in {owner[0] for owner, _ in changed if owner}:
        record = definitions[name]
        assert isinstance(record, Record)
        fields = (replace(f, type=swapped((name, f.name), f.type)) for f in record.fields)
        definitions[name] = replace(record, fields=tuple(fields))
    return Model(swapped(None, model.root), definitions)


def _only(kind: type, values: list[Document]) -> list[Document]:
    return [value for value in values if type(value) is kind]


def _by_field(
    matchers: Matchers, matcher: Matcher, values: list[Document], leading: Callable[[Type], bool]
) -> Iterator[tuple[Field, list[Document], str]]:
    record = matcher.record
    by_reading = defaultdict(list)
    for value in values:
        if value is not None:
            by_reading[matcher.reading(value)].append(value)
    tables = _only(dict, by_reading["table"])
    for key, items in columns_of(tables).items():
        if (found := matcher.field(key)) and leading(found.type):
            if found.tag_key:
                items = [_tagged(matchers, found, key, table) for table in tables if key in table]
            yield found, items, key_step(key)
    if by_reading["wrapper"]:
        yield record.fields[0], by_reading["wrapper"], ""
    by_branch = defaultdict(list)
    for value in by_reading["union"] if record.fields else ():
        tagged = matcher.tagged(value)
        branch = tagged or next(attempts(record, value, matchers))
        by_branch[branch.name].append(untag(value) if tagged else value)
    yield from ((each, by_branch[each.name], "") for each in record.fields if leading(each.type))


def _tagged(matchers: Matchers, union: Field, key: str, table: dict[str, Document]) -> Document:
    """The field's value, holding the name of its branch if a sibling key gives that."""
    value = table[key]
    if union.tag_key not in table:
        return value
    tag, is_list = table[union.tag_key or ""], isinstance(union.type, ListOf)
    type_ = union.type.item if isinstance(union.type, ListOf) else union.type
    assert isinstance(type_, Ref)

    def named(tag: Document, value: Document) -> Document:
        branch = matchers[type_.name].branch(tag)
        return {branch.key: value} if branch else None

    if not is_list:
        return named(tag, value)
    return list(map(named, tag, value)) if type(tag) is type(value) is list else None


def _leading_to(model: Model, is_wanted: Callable[[Type], bool]) -> Callable[[Type], bool]:
    """Whether a type is wanted, or may hold one that is."""
    holders: dict[Type, list[Type]] = {model.root: []}
    pending = [model.root]
    for holder in pending:
        for type_ in _held(model, holder):
            pending += [type_] * (type_ not in holders)
            holders.setdefault(type_, []).append(holder)
    leading: set[Type] = set()
    reached = list(filter(is_wanted, holders))
    for type_ in reached:
        if type_ not in leading:
            leading.add(type_)
            reached += holders[type_]
    return leading.__contains__


def _held(model: Model, type_: Type) -> list[Type]:
    match type_:
        case MapOf(key, value):
            return [key, value]
        case ListOf(inner) | Nullable(inner):
            return [inner]
        case Scalar(logical=Embedded(name)):
            return [Ref(name)]
    record = model.record(type_)
    return [each.type for each in record.fields] if record else []
