"""Hashes and ids in hex as their bytes."""

import re
from collections.abc import Sequence

from payloadbench.model.exact.base import ExactType, spread
from payloadbench.model.exact.uuids import other_case

# Digits alone are a number, and letters alone a word.
_TELLING = re.compile(r"(0x)?(?=.*\d)(?=.*[a-fA-F])(?:[0-9a-fA-F]{2}){4,}+")


def _styles(texts: Sequence[str]) -> list[str]:
    sample = spread(texts)
    found = list(filter(None, map(_TELLING.fullmatch, sample)))
    prefixes = sorted({"0x-" if match[1] else "" for match in found})
    styles = [prefix + case for prefix in prefixes for case in ("lower", "upper")]
    return styles if len(found) * 2 >= len(sample) else []


def _restore(data: bytes, style: str) -> str:
    digits = data.hex().upper() if style.endswith("upper") else data.hex()
    return "0x" * style.startswith("0x") + digits


def _flaw(text: str, style: str) -> str:
    restored = _restore(bytes.fromhex(text.removeprefix("0x")), style)
    if restored.lower() != text.lower():
        return "another prefix or spacing"
    return other_case(text, style.removeprefix("0x-"))


HEX = ExactType(
    "hex",
    "hex strings",
    bytes,
    re.compile("(0x-)?(lower|upper)"),
    _styles,
    lambda text, _: bytes.fromhex(text.removeprefix("0x")),
    _restore,
    _flaw,
    lambda _: "the bytes that the hex spells",
)
