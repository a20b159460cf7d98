"""Compiling without imports that give only custom options, on which no encoding depends."""

import re
from collections.abc import Collection, Iterator

from payloadbench.formats.protobuf.outline import TOKEN

# Files of options are often imported by habit, with none of them used.
_USUAL_PATH = re.compile(r"(?i)options|annotations|validate|gogo|nanopb|scalapb")
_Tokens = list[re.Match[str]]


def may_give_options(path: str, importers: Collection[str]) -> bool:
    """`importers` are the texts that import `path`."""
    return bool(_USUAL_PATH.search(path)) or any(without_options(t, ()) != t for t in importers)


def without_options(text: str, imports: Collection[str]) -> str:
    """The text with its custom options and these imports blanked, so that lines still hold."""
    kept, at = [], 0
    for token in _unwanted([match for match in TOKEN.finditer(text) if match[1]], imports):
        kept += [text[at : token.start()], " " * len(token[0])]
        at = token.end()
    return "".join(kept) + text[at:]


def _unwanted(tokens: _Tokens, imports: Collection[str]) -> Iterator[re.Match[str]]:
    at = 0
    while at < len(tokens):
        word, end = tokens[at][0], at
        starts = at == 0 or tokens[at - 1][0] in ("{", "}", ";")
        if word == "[":
            end = _end(tokens, at + 1, "]")
            yield from _in_list(tokens[at : end + 1])
        elif starts and word == "import":
            end = _end(tokens, at, ";=")
            if "".join(t[0][1:-1] for t in tokens[at:end] if t[0][0] in "\"'") in imports:
                yield from tokens[at : end + 1]
        elif starts and word == "option":
            end = _end(tokens, at, "=;")
            if _is_custom(tokens[at:end]):
                end = _end(tokens, end, ";")
                yield from tokens[at : end + 1]
        at = end + 1


def _in_list(tokens: _Tokens) -> Iterator[re.Match[str]]:
    """Of a list in brackets: each custom option with one comma, or else all of it."""
    unwanted: _Tokens = []
    any_kept, at = False, 1
    while at < len(tokens) - 1:
        end = _end(tokens, at, ",]")
        is_custom = _is_custom(tokens[at : _end(tokens, at, "=,]")])
        if at > 1 and (is_custom or not any_kept):
            unwanted.append(tokens[at - 1])
        unwanted += tokens[at:end] * is_custom
        any_kept |= not is_custom
        at = end + 1
    return iter(tokens if unwanted and not any_kept else unwanted)


def _is_custom(name: _Tokens) -> bool:
    return any(token[0] == "(" for token in name)


def _end(tokens: _Tokens, start: int, stops: str) -> int:
    """The index of the first of these marks that is outside any brackets."""
    depth = 0
    for at in range(start, len(tokens)):
        word = tokens[at][0]
        if depth == 0 and len(word) == 1 and word in stops:
            return at
        depth += (word in ("{", "[")) - (word in ("}", "]"))
    return len(tokens)
