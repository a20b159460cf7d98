"""Apache Avro."""

from payloadbench.formats.avro.coder import AvroCoder
from payloadbench.formats.avro.payloads import read_payload
from payloadbench.formats.avro.reading import read
from payloadbench.formats.avro.writing import derive
from payloadbench.formats.base import Format, Language
from payloadbench.results import FORMAT_LABELS

LANGUAGE = Language("avro", "Avro", (".avsc", ".avpr", ".avdl"), read, derive, read_payload)
FORMATS: tuple[Format, ...] = (Format("avro", FORMAT_LABELS["avro"], AvroCoder, LANGUAGE),)
