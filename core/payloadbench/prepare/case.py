"""One payload at one sweep point: the unit that every format encodes."""

from dataclasses import dataclass

from payloadbench.model.documents import Survey
from payloadbench.model.types import Document
from payloadbench.payloads.payload import Payload


@dataclass(frozen=True, eq=False)
class Case:
    payload: Payload
    documents: list[Document]
    # The documents as schemas bind them: without the tags of Avro's JSON.
    plain: list[Document]
    survey: Survey
    items: int | None = None
    synthetic: bool = False

    @property
    def is_whole(self) -> bool:
        return self.items is None
