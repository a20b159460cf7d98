"""XML, with the document's keys as element names. `mapping` has the rules."""

from collections.abc import Callable

from payloadbench.formats.base import Coder, Format, Schema
from payloadbench.formats.schemaless import DocumentCoder, bytes_as_text
from payloadbench.formats.xml.reader import Reader
from payloadbench.formats.xml.writer import Writer
from payloadbench.model.documents import NOT_IN_XML, Survey
from payloadbench.model.types import Document
from payloadbench.results import FORMAT_LABELS


def _nearest(leaf: Document) -> Document:
    return NOT_IN_XML.sub("\ufffd", leaf) if type(leaf) is str else bytes_as_text(leaf)


def _substitute(survey: Survey) -> Callable[[Document], Document] | None:
    return _nearest if survey.has_bytes or survey.has_control_characters else None


def _coder(schema: Schema) -> Coder:
    return DocumentCoder(Writer(schema.model).write, Reader(schema.model).read)


FORMATS = (Format("xml", FORMAT_LABELS["xml"], _coder, substitute=_substitute),)
