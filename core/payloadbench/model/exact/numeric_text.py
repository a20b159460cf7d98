"""Integers that are written as strings."""

import re

from payloadbench.model.exact.base import ExactType, spread

_DIGITS = re.compile(r"-?\d{1,19}")


def leading(text: str, _: str) -> str:
    return "a leading zero" if re.match(r"-?0\d", text) else "another spelling"


NUMERIC_TEXT = ExactType(
    "numeric_text",
    "integers in quotes",
    int,
    re.compile("plain"),
    lambda texts: ["plain"] * any(map(_DIGITS.fullmatch, spread(texts))),
    lambda text, _: int(text),
    lambda number, _: str(number),
    leading,
    lambda _: "the number itself",
)
