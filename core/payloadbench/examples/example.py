"""What an example is. Its data is generated from a fixed seed when it is run."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from payloadbench.model.types import Document
from payloadbench.prepare.events import Job, Upload
from payloadbench.results import RunOptions


@dataclass(frozen=True)
class Variant:
    """One run of an example. A run has one schema, so each shape of message is a variant."""

    id: str
    title: str
    job: Callable[[], Job]


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    summary: str
    look_at: str
    # The first is the default.
    variants: tuple[Variant, ...]


def json_job(
    name: str, document: Document, codecs: list[str], sweep: list[int] | None = None
) -> Job:
    upload = Upload(name, json.dumps(document, ensure_ascii=False).encode())
    return Job([upload], options=RunOptions(codecs=codecs, sweep=sweep or []))
