"""Tells objects whose keys are data from objects whose keys are field names."""

import re
from collections import Counter
from itertools import chain

from payloadbench.model.numbers import NUMBERS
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
_NUMBERED_FIELD = re.compile(r"[A-Za-z_]+\d{1,3}")
# Nobody writes a record this wide, and FlatBuffers could not hold one much wider.
_MOST_FIELDS = 1_000
_MANY_KEYS = 200
_SEVERAL_KEYS = 8
_LONGEST_FIELD_NAME = 128


def keys_are_data(objects: list[dict[str, Document]], name: str) -> bool:
    """`objects` are all that occur at one place, which is called `name`."""
    counts = Counter(chain.from_iterable(objects))
    if not counts:
        return False
    if len(counts) > _MOST_FIELDS:
        return True
    data_keys = sum(len(k) > _LONGEST_FIELD_NAME or bool(_DATA_KEY.fullmatch(k)) for k in counts)
    if data_keys == len(counts):
        return True
    values = [value for found in objects for value in found.values() if value is not None]
    kinds = {float if kind in NUMBERS else kind for kind in set(map(type, values))}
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
    return len(counts) > _MANY_KEYS or (kinds == {dict} and _alike(values))


def _alike(objects: list[dict[str, Document]]) -> bool:
    keys = set(chain.from_iterable(objects))
    return sum(map(len, objects)) * 2 > len(keys) * len(objects)
