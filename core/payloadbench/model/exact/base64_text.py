"""Base64 as its bytes."""

import base64
import re
from collections.abc import Sequence

from payloadbench.model.exact.base import ExactType, spread

_STYLES = ("standard", "url", "standard-unpadded", "url-unpadded")
_TELLING = re.compile(r"(?!/?[a-z]{3,}/)(?:[\w+/-]{6,}+={1,2}|[\w+/-]{16,}+)", re.ASCII)


def _styles(texts: Sequence[str]) -> tuple[str, ...]:
    """Names and paths have the same alphabet, but few capitals and seldom padding."""
    sample = spread(texts)
    found = [text for text in sample if _TELLING.fullmatch(text)]
    letters = re.sub("[^A-Za-z]", "", "".join(text[:200] for text in found))
    is_mixed = 0.3 <= sum(map(str.isupper, letters)) / (len(letters) or 1) < 1
    is_likely = is_mixed or any(text.endswith("=") for text in found)
    return _STYLES if is_likely and len(found) * 2 >= len(sample) else ()


def _to_wire(text: str, _: str) -> bytes:
    bare = text.rstrip("=")
    return base64.b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)


def _restore(data: bytes, style: str) -> str:
    text = base64.b64encode(data, b"-_" if style.startswith("url") else None).decode()
    return text.rstrip("=") if style.endswith("unpadded") else text


BASE64 = ExactType(
    "base64",
    "base64 strings",
    bytes,
    re.compile("|".join(_STYLES)),
    _styles,
    _to_wire,
    _restore,
    lambda *_: "another alphabet, padding or last character",
    lambda _: "the bytes that the base64 spells",
)
