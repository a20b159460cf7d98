"""The uploaded .thrift files, and what a name means in each."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from payloadbench.errors import InputError
from payloadbench.formats.sources import Sources, missing_file
from payloadbench.formats.thrift.syntax import Node, Token, parse, schema_error

_TYPES = ("typedef", "enum", "struct", "union", "exception")


@dataclass(eq=False)
class Program:
    """One file."""

    path: str
    tree: Node
    # What the Model puts before this file's names.
    prefix: str = ""
    types: dict[str, Node] = field(default_factory=dict)
    constants: dict[str, Node] = field(default_factory=dict)
    # By the name that this file calls them. Two includes may share one.
    includes: dict[str, list["Program"]] = field(default_factory=dict)

    def scopes(self, name: str) -> list[tuple["Program", str]]:
        """Each file that could define `name`, with what it would be called there."""
        return [(self, name)] + [
            (program, name.removeprefix(f"{stem}."))
            for stem, programs in self.includes.items()
            if name.startswith(f"{stem}.")
            for program in programs
        ]

    def error(self, at: Token, reason: str) -> InputError:
        return schema_error(self.path, at.lineno, reason)


def load(texts: Mapping[str, str]) -> list[Program]:
    # A file that was uploaded twice is one program.
    by_text: dict[tuple[str, str], Program] = {}
    by_path = {}
    for path, text in sorted(texts.items()):
        key = (_stem(path), text)
        if key not in by_text:
            by_text[key] = Program(path, parse(path, text))
        by_path[path] = by_text[key]
    programs = list(by_text.values())
    sources = Sources(texts)
    for program in programs:
        _declare(program)
        for include in program.tree.find("include"):
            wanted = include.tokens("LITERAL")[0]
            stem = _stem(wanted.value)
            if found := sources.find(wanted.value, program.path, wanted.lineno):
                program.includes.setdefault(stem, []).append(by_path[found])
            elif not _is_only_extended(program.tree, stem):
                raise missing_file(wanted.value, program.path, wanted.lineno)
    _name(programs)
    return programs


def name_of(definition: Node) -> Token:
    return (definition.child(f"seen_{definition.rule}") or definition).tokens("IDENTIFIER")[0]


def _declare(program: Program) -> None:
    for node in program.tree.find("const", *_TYPES):
        name = name_of(node)
        scope = program.constants if node.rule == "const" else program.types
        if name.value in scope:
            raise program.error(name, f"{name.value} is already defined")
        scope[name.value] = node


def _is_only_extended(tree: Node, stem: str) -> bool:
    """Hive's and others' services extend fb303's, a file that comes with Thrift and has no data."""

    def mention(rule: str) -> bool:
        names = (token for node in tree.find(rule) for token in node.tokens("IDENTIFIER"))
        return any(token.value.startswith(f"{stem}.") for token in names)

    return mention("simple_service") and not mention("ref_type") and not mention("const_ref")


def _name(programs: list[Program]) -> None:
    """Types keep their bare names, unless others use them through an include or share them."""
    included = {each for p in programs for group in p.includes.values() for each in group}
    uses = Counter(name for p in programs if p not in included for name in p.types)
    # Entries of maps are named under "map".
    taken = {"map"}
    for program in programs:
        if program in included or any(uses[name] > 1 for name in program.types):
            stem = re.sub(r"\W|^(?=\d)|^$", "_", _stem(program.path), flags=re.ASCII)
            while stem in taken:
                stem += "_"
            taken.add(stem)
            program.prefix = f"{stem}."


def _stem(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).stem
