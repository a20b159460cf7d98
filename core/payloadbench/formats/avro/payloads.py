"""Reads binary Avro with its schema: one message, or several that each have a header."""

from io import BytesIO

from fastavro.schema import SchemaParseException, fingerprint, to_parsing_canonical_form

from payloadbench.errors import InputError
from payloadbench.formats.avro.container import MAGIC, read_container
from payloadbench.formats.avro.nodes import root_schema
from payloadbench.formats.avro.untrusted import MALFORMED, Collector
from payloadbench.formats.base import Decoded, Schema
from payloadbench.limits import Limits

_TITLE = "The payload does not match the Avro schema"
_SINGLE_OBJECT, _SINGLE_OBJECT_HEADER = b"\xc3\x01", 10
# Confluent's serialisers put a zero and the schema's id in four bytes before each message.
_REGISTRY, _REGISTRY_HEADER = b"\x00", 5


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    if content.startswith(MAGIC):
        return read_container(name, content, limits)[1]
    attempts = [(0, "")]
    if content.startswith(_SINGLE_OBJECT) and content[2:10] == _fingerprint(schema):
        attempts = [(_SINGLE_OBJECT_HEADER, "single-object header")]
    elif content.startswith(_REGISTRY):
        attempts.append((_REGISTRY_HEADER, "schema registry header"))
    problems = []
    for start, header in attempts:
        try:
            return _read(name, content, start, schema, limits, header)
        except MALFORMED as error:
            problems.append(_describe(error))
    if content.startswith(_SINGLE_OBJECT) and attempts[0][0] == 0:
        problems = ["its header has the fingerprint of another schema"]
    # A registry's id starts with a zero too.
    problem = problems[-1] if content.startswith(_REGISTRY * 2) else problems[0]
    detail = f"{name} is not a message of the Avro schema: {problem}."
    raise InputError(_TITLE, detail, file=name)


def _read(
    name: str, content: bytes, start: int, schema: Schema, limits: Limits, header: str
) -> Decoded:
    collector, stream = Collector(name, schema, limits), BytesIO(content)
    datums: list[bytes] = []
    # A registry's ids differ between a schema's versions, which would not be read alike.
    mark, position = content[:start], 0
    while not datums or (mark and content.startswith(mark, position)):
        stream.seek(position + start)
        collector.read_from(stream, 1)
        datums.append(content[position + start : stream.tell()])
        # kcat ends each message with a line feed.
        position = stream.tell() + (bool(mark) and content.startswith(b"\n", stream.tell()))
    if start == _REGISTRY_HEADER and content.startswith(mark[:2], position):
        raise ValueError(f"message {len(datums) + 1} has another schema's id than the first")
    if position != len(content):
        raise ValueError(f"{len(content) - position:,} bytes are left over")
    decoded = collector.decoded([f"Sizes for {name} leave out its {header}."] if header else [])
    # fastavro takes any byte for a boolean, and a negative index for a branch or a symbol.
    for encoded, datum in zip(decoded.encoded or datums, datums, strict=True):
        if len(encoded) == len(datum) and encoded != datum:
            raise ValueError("it has bytes that no value of the schema is written as")
    return decoded


def _describe(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "a string is not UTF-8"
    if isinstance(error, IndexError):
        return "a union or an enum has an index that the schema does not"
    return str(error) if isinstance(error, ValueError) else "it ends before the message does"


def _fingerprint(schema: Schema) -> bytes | None:
    """None for a schema with faults that we overlook and the canonical form does not."""
    try:
        canonical = to_parsing_canonical_form(root_schema(schema))
        return bytes.fromhex(fingerprint(canonical, "CRC-64-AVRO"))
    except (SchemaParseException, ValueError):
        return None
