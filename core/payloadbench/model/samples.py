"""Makes up a value for a schema that came without a payload.

Each value is seeded by its own path, so adding a field to the schema changes only that field.
"""

from random import Random
from uuid import UUID

from payloadbench.errors import InputError
from payloadbench.limits import Limits
from payloadbench.model.embedded import Packer, embedded_record
from payloadbench.model.exact import to_wire
from payloadbench.model.logical import PER_SECOND, Decimal, Exact, Logical, Timestamp
from payloadbench.model.names import snake_case
from payloadbench.model.types import (
    INTEGER_RANGES,
    Enum,
    Field,
    ListOf,
    MapOf,
    Model,
    Nullable,
    Record,
    Ref,
    Scalar,
    Type,
    Value,
    innermost,
)

_WORDS = (
    "amber",
    "basin",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "grove",
    "harbor",
    "island",
    "juniper",
    "lantern",
    "meadow",
    "orchard",
    "quartz",
    "river",
    "summit",
)
_SECONDS = range(1_700_000_000, 1_790_000_000)
_EXACT_SAMPLES = {"timestamp": "2024-05-17T09:30:00Z", "date": "2024-05-17", "decimal": "19.99"}
_ITEMS = 3
# Records nested deeper than this get only what they require, so that wide schemas stay finite.
_DEPTHS = (6, 4, 3, 2, 1)
_MOST_VALUES = 50_000


class _TooLargeError(Exception):
    pass


def sample(model: Model, packer: Packer, limits: Limits) -> Value:
    for depth in _DEPTHS:
        sampler = _Sampler(model, packer, depth, limits)
        try:
            return sampler.value(model.root, "", ())
        except _TooLargeError:
            if not sampler.could_shrink:
                break
    raise InputError(
        "No sample can be generated",
        "The schema's required fields recurse or expand without end. Upload a payload as well.",
    )


class _Sampler:
    def __init__(self, model: Model, packer: Packer, depth: int, limits: Limits) -> None:
        self.model = model
        self.packer = packer
        self.depth = depth
        self.max_depth = limits.max_depth // 4
        self.left = min(_MOST_VALUES, limits.max_values)
        self.limits = limits
        self.fixed_bytes = 0
        # Whether it took in a record that a smaller depth may leave out.
        self.could_shrink = False

    def value(self, type_: Type, path: str, above: tuple[str, ...]) -> Value:
        """`above` names the enclosing records."""
        self.left -= 1
        if self.left < 0 or len(above) > self.max_depth:
            raise _TooLargeError
        match type_:
            case Scalar():
                if nested := embedded_record(type_):
                    return self.packer.encode([self.value(nested, path, above)], nested.name)[0]
                self.fixed_bytes += type_.size or 0
                self.limits.check("max_payload_bytes", self.fixed_bytes, "The generated sample")
                return _scalar(type_, path)
            case Nullable(inner):
                return None if self.stops(inner, above) else self.value(inner, path, above)
            case ListOf(item, length):
                count = length or self.count(item, path, above)
                return [self.value(item, f"{path}[{index}]", above) for index in range(count)]
            case MapOf(key, item):
                paths = [f"{path}[{index}]" for index in range(self.count(item, path, above))]
                return {
                    self.value(key, f"{p}.key", above): self.value(item, p, above) for p in paths
                }
        definition = self.model.definitions[type_.name]
        if isinstance(definition, Enum):
            if self.is_empty(type_):
                detail = f"The enum {definition.name} is required, but has no values."
                raise InputError("No sample can be generated", detail)
            # Members are mostly added at the end, which leaves this one as it was.
            return definition.members[:2][-1].number if definition.members else 0
        return self.record(definition, path, (*above, definition.name))

    def count(self, item: Type, path: str, above: tuple[str, ...]) -> int:
        if self.stops(item, above):
            return 0
        return 1 if path.count("[") >= 2 else _ITEMS

    def stops(self, type_: Type, above: tuple[str, ...]) -> bool:
        match type_ := innermost(type_):
            case Scalar() if nested := embedded_record(type_):
                return self.stops(nested, above)
            case Ref() if self.is_empty(type_):
                return True
            case Ref(name) if record := self.model.record(type_):
                if name in above or len(above) >= self.depth or record.logical == "any":
                    return True
                self.could_shrink = True
        return False

    def record(self, record: Record, path: str, above: tuple[str, ...]) -> Value:
        match record.logical:
            case Timestamp():
                random = Random(path)
                return {"seconds": random.choice(_SECONDS), "nanos": random.randrange(1000) * 10**6}
            case "duration":
                return {"seconds": Random(path).randrange(1, 600)}
            case "field-mask":
                return {"paths": Random(path).sample(_WORDS, 2)}
        groups: dict[str, Field] = {}
        is_union = record.layout in ("union", "choice")
        # One field of each oneof or union is set: the first that is more than a null.
        for field in sorted(record.fields, key=lambda f: (self.is_null(f.type), f.number)):
            if field.presence == "required" or not self.stops(field.type, above):
                groups.setdefault("" if is_union else field.oneof or f".{field.name}", field)
        chosen = list(groups.values()) or list(record.fields[:is_union])
        return {f.name: self.value(f.type, f"{path}.{f.name}", above) for f in chosen}

    def is_empty(self, type_: Ref) -> bool:
        """Whether the type has no value at all."""
        definition = self.model.definitions[type_.name]
        if isinstance(definition, Enum):
            return not (definition.members or definition.open)
        return definition.layout == "union" and not definition.fields

    def is_null(self, type_: Type) -> bool:
        enum = self.model.enum(type_)
        return bool(enum and enum.null) or type_ == Scalar("null")


def _scalar(scalar: Scalar, path: str) -> Value:
    random = Random(path)
    words = set(snake_case(path.rpartition(".")[2].partition("[")[0]).split("_"))
    if isinstance(form := scalar.logical, Exact) and form.kind in _EXACT_SAMPLES:
        return to_wire(form, scalar.kind, _EXACT_SAMPLES[form.kind])
    if scalar.kind in INTEGER_RANGES:
        return _integer(scalar, words, random)
    match scalar.kind:
        case "null":
            return None
        case "bool":
            return True
        case "float32" | "float64":
            return random.randrange(100, 100_000) / (4 if scalar.kind == "float32" else 100)
        case "bytes" if isinstance(scalar.logical, Decimal):
            return random.randrange(1, 10).to_bytes(scalar.size or 1, "big")
        case "bytes":
            size = 16 if scalar.size is None else scalar.size
            text = "".join(random.choices("abcdef0123456789", k=size))
            return text.encode()
    return _string(scalar.logical, words, random)


def _integer(scalar: Scalar, words: set[str], random: Random) -> int:
    most, logical = INTEGER_RANGES[scalar.kind][1], scalar.logical
    if logical == "date":
        return random.choice(_SECONDS) // 86_400
    if isinstance(logical, Timestamp) and logical.unit:
        return random.choice(_SECONDS) * PER_SECOND[logical.unit]
    if words & {"time", "timestamp", "at"} and most > 2**32 and not logical:
        return random.choice(_SECONDS) * 1_000
    return random.randint(1, min(most, 10**7 if "id" in words or most > 2**32 else 1_000))


def _string(logical: Logical | None, words: set[str], random: Random) -> str:
    if logical == "number":
        return str(random.getrandbits(70))
    if logical == "uuid" or words & {"id", "uuid", "guid"}:
        return str(UUID(int=random.getrandbits(128), version=4))
    first, second = random.sample(_WORDS, 2)
    if "email" in words:
        return f"{first}.{second}@example.com"
    if words & {"url", "uri", "link"}:
        return f"https://example.com/{first}/{second}"
    if words & {"description", "text", "body", "message", "comment", "content", "summary"}:
        return " ".join(random.choices(_WORDS, k=12)).capitalize() + "."
    return f"{first} {second}"
