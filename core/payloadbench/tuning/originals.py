"""Schema files as the user has them, so that a diff applies to those."""

from functools import cached_property

from payloadbench.payloads.text import decode_text, looks_like_text
from payloadbench.prepare.events import Job
from payloadbench.prepare.schema_files import unpacked
from payloadbench.tuning.types import Source


class Originals:
    def __init__(self, job: Job) -> None:
        self.job = job

    @cached_property
    def _by_text(self) -> dict[str, tuple[str, bytes]]:
        files = unpacked(self.job.schemas, self.job.limits)
        return {
            decode_text(name, content, "replace"): (name, content)
            for name, content in files
            if looks_like_text(content)
        }

    def source(self, path: str, text: str) -> Source:
        name, content = self._by_text.get(text, (path, b""))
        return Source(
            text=text,
            name=name,
            uploaded=bool(content),
            line_end="\r\n" if b"\r\n" in content else "\n",
            has_bom=content.startswith("\ufeff".encode()),
        )
