"""How a user names endpoints: to leave them out, to time them or to reweight them."""

from collections.abc import Sequence
from fnmatch import fnmatchcase


def is_named(name: str, route: str, patterns: Sequence[str]) -> bool:
    """A pattern is a glob for a route, with or without its method and direction."""
    spellings = {name, route, name.rpartition(" ")[0], name.partition(" ")[2]}
    return any(each == p or fnmatchcase(each, p) for p in patterns for each in spellings - {""})
