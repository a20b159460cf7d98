"""A file's package and imports, which must be known before the compiler can be given the file."""

import re
from dataclasses import dataclass

# A comment, or else a token as the first group.
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\w.]+|\S)""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Outline:
    package: str
    # The line of each imported path.
    imports: dict[str, int]
    # The most brackets that are open at once.
    nesting: int


def outline(text: str) -> Outline:
    package = ""
    imports: dict[str, int] = {}
    statement: list[str] = []
    line, counted = 1, 0
    depth = nesting = 0
    for match in TOKEN.finditer(text):
        token = match[1]
        if token is None:
            continue
        if token not in ("{", "}", "<", ">", ";"):
            statement.append(token)
            continue
        if depth == 0 and token == ";" and len(statement) > 1:
            path = "".join(part[1:-1] for part in statement if part[0] in "\"'")
            if statement[0] == "package":
                package = "".join(statement[1:])
            elif statement[0] == "import" and path:
                line += text.count("\n", counted, match.start())
                counted = match.start()
                imports.setdefault(path, line)
        depth = max(0, depth + (token in "{<") - (token in "}>"))
        nesting = max(nesting, depth)
        statement = []
    return Outline(package, imports, nesting)
