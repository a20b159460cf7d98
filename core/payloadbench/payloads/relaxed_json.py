"""Rewrites the liberties that people take with JSON, keeping every line where it was."""

import re

_TOKEN = re.compile(
    r"""(?P<string>"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?)
      | (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<unclosed>/\*.*)
      | (?P<comma>,)(?=(?:\s|//[^\n]*+|(?>/\*.*?\*/))*+[\]}])
      | (?P<word>[\w$]++)(?P<colon>\s*+:)?
    """,
    re.VERBOSE | re.DOTALL,
)
_AFTER_NO_VALUE = re.compile(r"[\[{,]\s*$")


def relax(text: str) -> tuple[str, list[str]]:
    """Strict JSON, and the names of the liberties that were removed."""
    found: dict[str, None] = {}

    def replace(token: re.Match[str]) -> str:
        if token["comment"]:
            found["comments"] = None
            return re.sub(r"[^\n]", " ", token[0])
        if token["comma"] and not _AFTER_NO_VALUE.search(
            text[max(token.start() - 80, 0) : token.start()]
        ):
            found["trailing commas"] = None
            return " "
        if token["colon"] and not token["word"][0].isdigit():
            found["keys without quotes"] = None
            return f'"{token["word"]}"{token["colon"]}'
        return token[0]

    return _TOKEN.sub(replace, text), list(found)
