"""UUIDs as their 16 bytes."""

import re
from collections.abc import Sequence

from payloadbench.model.exact.base import ExactType, spread

_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


def _styles(texts: Sequence[str]) -> tuple[str, ...]:
    return ("lower", "upper") if any(map(_UUID.fullmatch, spread(texts))) else ()


def _to_wire(text: str, _: str) -> bytes:
    if not _UUID.fullmatch(text):
        raise ValueError
    return bytes.fromhex(text.replace("-", ""))


def _restore(data: bytes, style: str) -> str:
    if len(data) != 16:
        raise ValueError
    digits = data.hex().upper() if style == "upper" else data.hex()
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def other_case(_: str, style: str) -> str:
    return f"{'lower' if style == 'upper' else 'upper'}-case letters"


UUID = ExactType(
    "uuid",
    "UUIDs",
    bytes,
    re.compile("lower|upper"),
    _styles,
    _to_wire,
    _restore,
    other_case,
    lambda _: "the UUID's 16 bytes",
)
