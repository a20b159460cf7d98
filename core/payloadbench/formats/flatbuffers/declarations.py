"""What a .fbs file says that its compiled form does not keep."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import lru_cache

from payloadbench.formats.sources import line_at

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_COMMENTS = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|(\Z))", re.DOTALL)
_DECLARATIONS = re.compile(
    rf"""{_STRING}
    | \binclude \s* (?P<include>{_STRING})
    | \bfile_identifier \s* (?P<identifier>{_STRING})
    | \bnamespace \b \s* (?P<namespace>[\w.]*) \s* ;
    | \btable \s+ (?P<table>\w+)
    | \b (?P<field>\w+) \s* : \s* [\w.]+ \s* = \s* (?P<default>{_STRING}|[\w.+]+)
    | \broot_type \s+ (?P<root>[\w.]+) \s* ;""",
    re.VERBOSE | re.ASCII,
)


@dataclass
class Declarations:
    # Each path with its line.
    includes: list[tuple[str, int]] = field(default_factory=list)
    identifier: str = ""
    root: str = ""
    # The namespace in which `root` was named.
    namespace: str = ""
    # As written, by qualified table and field. A .bfbs holds 0 for those of 2^63 and above.
    defaults: dict[tuple[str, str], str] = field(default_factory=dict)

    def root_among(self, names: Container[str]) -> str | None:
        return qualify(self.root, self.namespace, names) if self.root else None


# Every coder asks again, for each of a schema's files.
@lru_cache(maxsize=1024)
def scan(text: str) -> Declarations:
    """The result is shared: leave it as it is."""
    text = without_comments(text)
    found = Declarations()
    namespace = table = ""
    for match in _DECLARATIONS.finditer(text):
        match match.lastgroup:
            case "include":
                found.includes.append((match["include"][1:-1], line_at(text, match.start())))
            case "identifier":
                found.identifier = match["identifier"][1:-1]
            case "namespace":
                namespace = match["namespace"]
            case "table":
                table = f"{namespace}.{match['table']}".lstrip(".")
            case "default":
                found.defaults[table, match["field"]] = match["default"].strip("\"'")
            case "root":
                found.root, found.namespace = match["root"], namespace
    return found


def with_includes(text: str, rename: Callable[[str], str]) -> str:
    """The text with each included path replaced. Everything stays on its line."""

    def replace(match: re.Match[str]) -> str:
        if match["include"] is None:
            return match[0]
        return f'{match[0].removesuffix(match["include"])}"{rename(match["include"][1:-1])}"'

    return _DECLARATIONS.sub(replace, without_comments(text))


def without_comments(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        unclosed = match[2] is not None
        return match[1] or " " + "\n" * match[0].count("\n") + ("/*" if unclosed else "")

    return _COMMENTS.sub(blank, text)


def qualify(name: str, namespace: str, names: Container[str]) -> str | None:
    """Looks a name up as flatc does: in the namespace, then in each one around it."""
    scope = namespace.split(".") if namespace else []
    candidates = (".".join([*scope[:depth], name]) for depth in range(len(scope), -1, -1))
    return next((candidate for candidate in candidates if candidate in names), None)
