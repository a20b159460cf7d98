"""Rewrites the liberties that people take with JSON, keeping every line where it was."""

import re

_TOKEN = re.compile(
    r"""(?P<string>"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?)
      | (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<unclosed>/\*.*)
      | (?P<comma>,)(?=(?:\s|//[^\n]*+|(?>/\*.*?\*/))*+[\]}])
      | (?P<word>-?\d++\.\d++(?:[eE][-+]?\d++)?|-?[\w$]++)(?P<colon>\s*+:)?
    """,
    re.VERBOSE | re.DOTALL,
)
_AFTER_NO_VALUE = re.compile(r"[\[{,]\s*$")


def relax(text: str) -> tuple[str, list[str], list[int]]:
    """Strict JSON, the names of the liberties that were removed, and where it has added quotes."""
    found: dict[str, None] = {}
    added: list[int] = []

    def replace(token: re.Match[str]) -> str:
        if token["comment"]:
            found["comments"] = None
            return re.sub(r"[^\n]", " ", token[0])
        if token["comma"] and not _AFTER_NO_VALUE.search(
            text[max(token.start() - 80, 0) : token.start()]
        ):
            found["trailing commas"] = None
            return " "
        if token["colon"]:
            found["keys without quotes"] = None
            added.append(token.start() + len(added))
            added.append(token.end("word") + len(added))
            return f'"{token["word"]}"{token["colon"]}'
        return token[0]

    return _TOKEN.sub(replace, text), list(found), added
