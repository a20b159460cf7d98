"""What splitting an upload finds."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from payloadbench.results import Result, RunOptions

Direction = Literal["request", "response"]

REASONS = {
    "skipped": "You left it out",
    "host": "On another host",
    "error": "An error",
    "schema": "Protobuf, which needs its .proto files",
    "unrecorded": "The capture lacks the whole body",
    "format": "In another format than the endpoint's other calls",
    "cached": "From the browser's cache",
    "source-map": "A source map",
    "project-file": "A project's file or a spec, not a message",
    "not-data": "A page, script, image or form",
}


class Part(Result):
    """An endpoint's requests or its responses, or one of several unrelated files."""

    method: str | None = Field(default=None, description="`WS` for a WebSocket; null for a file.")
    route: str = Field(description="Such as `/orders/{id}` or `/graphql#Cart`, or a file's name.")
    direction: Direction | None = None
    host: str | None = None
    calls: int | None = Field(default=None, description="For a file, its messages, once read.")
    captured_bytes: int | None = Field(
        default=None,
        description="The bodies as captured, each compressed as it was.",
    )


class LeftOut(Result):
    reason: str = Field(description=f"One of: {', '.join(REASONS)}.")
    why: str = Field(description="The reason in words.")
    host: str | None = None
    method: str | None = None
    route: str | None = Field(default=None, description="Null stands for several.")
    direction: Direction | None = Field(default=None, description="Null stands for either.")
    calls: int


@dataclass(frozen=True)
class Piece:
    """What one part's run is made from."""

    name: str
    content: bytes
    part: Part
    options: RunOptions
    # Whether the uploaded schemas describe it. If not, it gets an inferred one.
    described: bool


@dataclass(frozen=True)
class Remainder:
    """Comes last, once."""

    left_out: list[LeftOut]
    notes: list[str]
