"""Parses one .thrift file into a tree, with thriftpy2's grammar.

thriftpy2's own loader is not used. It refuses legal IDL (a field named `from`, `uuid`, some
forward references), forgets typedefs and `optional`, and opens whatever path an include names.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeAlias

from ply import yacc
from thriftpy2.parser import lexer, parser

from payloadbench.errors import InputError

_TOKEN = re.compile(
    r"""(?P<skip> \s+ | (?://|\#)[^\n]* | /\*.*?\*/ )
    | (?P<LITERAL> "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
    | (?P<DUBCONSTANT> [+-]? (?: \d{0,400}+\.\d+(?:[eE][+-]?\d+)? | \d{1,400}+[eE][+-]?\d+ ) )
    | (?P<INTCONSTANT> [+-]? (?: 0x[0-9A-Fa-f]{1,32} | \d{1,40} ) )
    | (?P<IDENTIFIER> [A-Za-z_](?:\.?\w)* )
    | (?P<mark> /\* | . )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Hints for code generators, which the grammar lacks and the wire does not show.
_HINTS = ("&", "xsd_all", "xsd_optional", "xsd_nillable")


@dataclass
class Token:
    type: str
    value: Any
    lineno: int


@dataclass
class Node:
    """One rule of the grammar. A rule that repeats holds its items side by side."""

    rule: str
    parts: deque["Part"]

    def find(self, *rules: str) -> Iterator["Node"]:
        """The outermost nodes of these rules, in order."""
        for part in self.parts:
            if isinstance(part, Node):
                if part.rule in rules:
                    yield part
                else:
                    yield from part.find(*rules)

    def child(self, rule: str) -> "Node | None":
        return next((p for p in self.parts if isinstance(p, Node) and p.rule == rule), None)

    def tokens(self, type_: str) -> list[Token]:
        return [part for part in self.parts if isinstance(part, Token) and part.type == type_]

    @property
    def first(self) -> Token:
        node: Part = self
        while isinstance(node, Node):
            node = node.parts[0]
        return node


Part: TypeAlias = Node | Token


class _UnexpectedError(Exception):
    def __init__(self, token: Token | None) -> None:
        self.token = token


def parse(path: str, text: str) -> Node:
    tokens = _without_hints(deque(_tokens(text)))
    try:
        tree: Node = _parser().parse(lexer=SimpleNamespace(token=lambda: next(tokens, None)))
    except _UnexpectedError as error:
        if token := error.token:
            raise schema_error(
                path, token.lineno, f"{token.value!r} was not expected here"
            ) from None
        raise schema_error(path, text.rstrip().count("\n") + 1, "the file ends too soon") from None
    return tree


def schema_error(path: str, line: int, reason: str) -> InputError:
    return InputError(
        "The Thrift schema does not compile",
        f"{path}, line {line}: {reason}.",
        file=path,
        line=line,
    )


@cache
def _parser() -> Any:
    built = yacc.yacc(module=parser, debug=False, write_tables=False, errorlog=yacc.NullLogger())
    for production in built.productions:
        production.callable = _tree_builder(production.name)
    built.errorfunc = _refuse
    return built


def _refuse(token: Token | None) -> None:
    raise _UnexpectedError(token)


def _tree_builder(rule: str) -> Callable[[Any], None]:
    def build(match: Any) -> None:
        parts = [each if isinstance(each, Token) else each.value for each in match.slice[1:]]
        if parts and isinstance(parts[-1], Node) and parts[-1].rule == rule:
            match[0] = parts.pop()
            match[0].parts.extendleft(reversed(parts))
        elif parts and isinstance(parts[0], Node) and parts[0].rule == rule:
            match[0] = parts[0]
            match[0].parts.extend(parts[1:])
        else:
            match[0] = Node(rule, deque(parts))

    return build


def _tokens(text: str) -> Iterator[Token]:
    line = 1
    for match in _TOKEN.finditer(text):
        word = match[0]
        match match.lastgroup:
            case "skip":
                line += word.count("\n")
            case "LITERAL":
                plain = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), word[1:-1])
                yield Token("LITERAL", plain, line)
            case "DUBCONSTANT":
                yield Token("DUBCONSTANT", float(word), line)
            case "INTCONSTANT":
                yield Token("INTCONSTANT", int(word, 16 if "x" in word else 10), line)
            case "IDENTIFIER" if word in ("true", "false"):
                yield Token("BOOLCONSTANT", word == "true", line)
            case "IDENTIFIER":
                yield Token(word.upper() if word in lexer.keywords else "IDENTIFIER", word, line)
            case _:
                yield Token(word, word, line)
                # Past a comment or string that never ends, each token would search to the end.
                if word in ("/*", '"', "'"):
                    return


def _without_hints(tokens: deque[Token]) -> Iterator[Token]:
    depth = 0
    while tokens:
        token = tokens.popleft()
        depth += (token.type in ("{", "[", "(", "<")) - (token.type in ("}", "]", ")", ">"))
        if token.type != "LITERAL" and token.value in _HINTS:
            continue
        if token.value == "cpp_type" and tokens and tokens[0].type == "LITERAL":
            tokens.popleft()
        elif token.type == "NAMESPACE" and depth == 0:
            _skip_namespace(tokens)
        elif token.type == "," and depth == 0:
            yield Token(";", ",", token.lineno)
        else:
            yield token


def _skip_namespace(tokens: deque[Token]) -> None:
    """Drops its language, its name (which may be a keyword) and any annotations."""
    for _ in range(min(2, len(tokens))):
        tokens.popleft()
    if tokens and tokens[0].type == "(":
        while tokens and tokens.popleft().type != ")":
            pass
    if tokens and tokens[0].type == ";":
        tokens.popleft()
