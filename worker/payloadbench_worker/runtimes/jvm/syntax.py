"""The only ways in which an upload's names and text get into Java or into a generator's input."""

import json
from collections.abc import Iterable

from payloadbench_worker.runtimes.names import Names as Names
from payloadbench_worker.runtimes.routines import Lines as Lines


def literal(text: str) -> str:
    """JSON's escapes are Java's, and its \\u never stands for a quote, backslash or line end."""
    return json.dumps(text)


def block(header: str, body: Iterable[str]) -> Lines:
    return [f"{header} {{", *(f"  {line}" for line in body), "}"]
