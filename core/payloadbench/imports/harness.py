"""What a harness's reader provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from payloadbench.imports.types import Machine

NANOSECONDS = {"ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9, "min": 60e9}


@dataclass
class Found:
    """A benchmark as its harness wrote it, in nanoseconds and bytes but not yet checked."""

    name: str
    time_ns: list[float] = field(default_factory=list)
    allocated_bytes: list[float] = field(default_factory=list)
    problem: str | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    parameters: dict[str, Any] = field(default_factory=dict)
    # Added to the name where that alone would be ambiguous.
    variant: str = ""
    model: str | None = None
    emulator: bool | None = None
    # With what the harness added to it, where that differs.
    written_name: str | None = None


@dataclass(frozen=True)
class Harness:
    id: str
    label: str
    # The first part of the codec ids that are guessed for it.
    platform: str
    # Both take the parsed JSON, or the text of a file that is not JSON.
    recognises: Callable[[Any], bool]
    read: Callable[[Any], tuple[Machine, list[Found]]]
    # Its files may not tell a simulator from a device.
    hides_emulators: bool = False


def has_keys(content: Any, *keys: str) -> bool:
    return isinstance(content, dict) and all(key in content for key in keys)


def lists(content: Any, *keys: str) -> bool:
    """Whether it is a list that starts with an object that has these keys."""
    return isinstance(content, list) and bool(content) and has_keys(content[0], *keys)


def numbers(samples: Any) -> list[float]:
    """`float`, because JMH writes NaN as a string. A string of digits is no list of them."""
    if not isinstance(samples, list):
        raise TypeError
    return list(map(float, samples))


def joined(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def with_parameters(name: str, parameters: dict[str, Any]) -> str:
    listed = ", ".join(f"{key}={value}" for key, value in parameters.items())
    return f"{name} ({listed})" if listed else name
