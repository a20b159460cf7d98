"""Tells objects whose keys are data from objects whose keys are field names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from payloadbench.model.numbers import NUMBERS
from payloadbench.model.paths import ROOT
from payloadbench.model.types import Document

_DATA_KEY = re.compile(
    r"""[-+]?\d[\d.,:/_ TZ+-]*              # numbers, dates, addresses, versions
      | (?=.*\d)[0-9a-fA-F-]{12,}           # UUIDs and hashes
      | [^@\s]+@[^@\s]+\.\w+                # e-mail addresses
      | [A-Za-z]{1,12}[-_:#]\d{3,}          # prefixed ids
      | [A-Za-z]{1,4}\d{5,}
      | (?=(?:.*\d){2})(?=.*[A-Z])[\w-]{20,} # opaque tokens
      | [.@\w:-]*/\S*                       # paths, URLs and media types
    """,
    re.VERBOSE | re.ASCII,
)
_MAP_NAME = re.compile(
    r"(?:.*(?:[dD]ependencies|[lL]abels|[aA]nnotations|[hH]eaders|_map|Map|_by_\w+|By[A-Z]\w*)|env)"
)
_FLAGS_NAME = re.compile(r"(?i).*(?:flags|toggles|experiments|gates|switches)")
_NUMBERED_FIELD = re.compile(r"[A-Za-z_]+\d{1,3}")
# Nobody writes a record this wide, and FlatBuffers could not hold one much wider.
_MOST_FIELDS = 1_000
_MANY_KEYS = 200
_SEVERAL_KEYS = 8
_LONGEST_FIELD_NAME = 128
# From this many keys with like values, either a record or a map is plausible.
_DOUBTFUL_KEYS = 12
_MANY_FLAGS = 32


@dataclass(frozen=True)
class Doubt:
    is_map: bool
    # What a map spends on keys, roughly.
    key_bytes: int


@dataclass
class Decisions:
    """Whether the objects at a path are a map: what the user says, and what inference met."""

    is_map: dict[str, bool] = field(default_factory=dict)
    applied: set[str] = field(default_factory=set)
    doubts: dict[str, Doubt] = field(default_factory=dict)

    def given(self, objects: list[dict[str, Document]], path: str) -> bool | None:
        """None where the user has not chosen."""
        choice = self.is_map.get(path)
        if choice is False and len(set(chain.from_iterable(objects))) > _MOST_FIELDS:
            return None
        self.applied |= {path} if choice is not None else set()
        return choice

    def decide(self, objects: list[dict[str, Document]], name: str, path: str) -> bool:
        is_map, given = keys_are_data(objects, name), self.given(objects, path)
        counts = Counter(chain.from_iterable(objects))
        if not _DOUBTFUL_KEYS <= len(counts) <= _MOST_FIELDS:
            return is_map if given is None else given
        kinds, is_named = _kinds(objects), bool(_FLAGS_NAME.fullmatch(name))
        # Flags come and go with each release, and nobody gives each a field.
        is_flags = path != ROOT and (
            (kinds == {bool} and (len(counts) >= _MANY_FLAGS or name.lower().endswith("features")))
            or (is_named and (len(kinds) == 1 or kinds <= {bool, str, float}))
        )
        is_sure = is_map and _are_spelled_as_data(objects)
        # A name such as `dependencies` only suggests a map: some give each key a field.
        by_name = is_map and bool(_MAP_NAME.fullmatch(name))
        is_map = (is_map or is_flags) if given is None else given
        # Keys that all come back in object after object are fields.
        recur = len(objects) > 2 and counts.total() > 0.6 * len(counts) * len(objects)
        is_either = is_flags or by_name or kinds == {bool} or (len(kinds) == 1 and not recur)
        if is_either and not is_sure:
            self.doubts[path] = Doubt(is_map, sum((len(k) + 2) * n for k, n in counts.items()))
        return is_map


def looks_like_map(objects: list[dict[str, Document]], name: str) -> bool:
    """By its name or its keys' spelling alone."""
    return bool(_MAP_NAME.fullmatch(name)) or _are_spelled_as_data(objects)


def _are_spelled_as_data(objects: list[dict[str, Document]]) -> bool:
    keys = set(chain.from_iterable(objects))
    return sum(map(_is_data, keys)) * 2 > len(keys)


def _is_data(key: str) -> bool:
    return len(key) > _LONGEST_FIELD_NAME or bool(_DATA_KEY.fullmatch(key))


def _kinds(objects: list[dict[str, Document]]) -> set[type]:
    kinds = set(map(type, chain.from_iterable(map(dict.values, objects)))) - {type(None)}
    return {float if kind in NUMBERS else kind for kind in kinds}


def keys_are_data(objects: list[dict[str, Document]], name: str) -> bool:
    """`objects` are all that occur at one place, which is called `name`."""
    counts = Counter(chain.from_iterable(objects))
    if not counts:
        return False
    if len(counts) > _MOST_FIELDS:
        return True
    data_keys = sum(map(_is_data, counts))
    if data_keys == len(counts):
        return True
    kinds = _kinds(objects)
    if len(kinds) != 1:
        return False
    if data_keys * 2 > len(counts) or _MAP_NAME.fullmatch(name):
        return True
    # Field names come back in object after object.
    seen_once = sum(count == 1 for count in counts.values())
    if len(counts) < _SEVERAL_KEYS or seen_once * 2 < len(counts):
        return False
    if len(objects) > 2:
        return max(counts.values()) < len(objects)
    if all(_NUMBERED_FIELD.fullmatch(key) for key in counts) and kinds != {dict}:
        return False
    values = [value for found in objects for value in found.values() if value is not None]
    return len(counts) > _MANY_KEYS or (kinds == {dict} and _alike(values))


def _alike(objects: list[dict[str, Document]]) -> bool:
    keys = set(chain.from_iterable(objects))
    return sum(map(len, objects)) * 2 > len(keys) * len(objects)
