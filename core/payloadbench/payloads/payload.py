"""An uploaded sample, once it has been read."""

from dataclasses import dataclass, field

from payloadbench.formats.base import Decoded
from payloadbench.model.documents import Survey
from payloadbench.model.types import Document


@dataclass
class Payload:
    name: str
    # What it was read as, such as "JSON Lines".
    kind: str
    documents: list[Document]
    uploaded_bytes: int = 0
    notes: list[str] = field(default_factory=list)
    # The line on which each message starts, in a text of several.
    lines: list[int] = field(default_factory=list)
    # For a binary payload: its own format, and its size without framing or compression.
    own_format: str | None = None
    own_bytes: int | None = None
    decoded: Decoded | None = None
    generated: bool = False
    survey: Survey = field(default_factory=Survey)

    def where(self, index: int) -> str:
        """The file and, if it has several messages, which one."""
        if len(self.documents) == 1:
            return self.name
        if self.lines:
            return f"{self.name}, line {self.lines[index]}"
        return f"{self.name}, message {index + 1}"
