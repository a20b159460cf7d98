"""Reads payloads that are FlatBuffers, or JSON that only flatc understands."""

import re
from collections.abc import Iterator

from payloadbench.errors import InputError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.flatbuffers import flatc
from payloadbench.formats.flatbuffers.coder import FlatBuffersCoder
from payloadbench.formats.flatbuffers.declarations import without_comments
from payloadbench.formats.flatbuffers.decoder import Decoder
from payloadbench.limits import Limits
from payloadbench.model.rendering import render
from payloadbench.model.types import Value

_FORMAT = "flatbuffers"
_IDENTIFIER = re.compile(rb"[ -~]{4}")


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    coder = FlatBuffersCoder(schema)
    notes: list[str] = []
    # Every FlatBuffer holds a zero byte, and no text does.
    is_text = b"\0" not in content
    if is_text:
        content = _compile_json(name, content, schema, coder.root, notes)

    def decode(buffers: list[bytes]) -> tuple[list[Value], dict[str, int]]:
        allowance = Allowance(name, limits)
        allowance.spend(len(buffers), 0)
        decoder = Decoder(schema.model, coder.layout.structs, allowance)
        for buffer in buffers:
            _check_identifier(buffer, b"" if is_text else coder.layout.identifier)
        values = [decoder.decode(buffer, coder.root) for buffer in buffers]
        if decoder.unknown and not any(values):
            raise MalformedError("it holds none of that table's fields")
        return values, dict(decoder.unknown)

    try:
        buffers = list(_size_prefixed(content))
        values, unknown = decode(buffers)
        notes.append(f"The size prefixes in {name} are framing, and are not counted.")
    except MalformedError:
        buffers = [content]
        try:
            values, unknown = decode(buffers)
        except MalformedError as error:
            raise InputError(
                "Not a FlatBuffer of this schema",
                f"{name} cannot be read as a FlatBuffer of {coder.root}: {error}.",
                file=name,
            ) from None
    documents = render(schema.model, values, coder)
    # A field's size is in the schema, not in the buffer, so unknown ones cannot be copied over.
    return Decoded(_FORMAT, documents, buffers if unknown else None, unknown, notes)


def _size_prefixed(content: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(content):
        size = int.from_bytes(content[at : at + 4], "little")
        at += 4 + size
        if size < 8 or at > len(content):
            raise MalformedError("its size prefixes do not add up")
        yield content[at - size : at]


def _check_identifier(buffer: bytes, expected: bytes) -> None:
    """Builders may leave the identifier out, but another one means another schema."""
    found = buffer[4:8]
    if expected and found != expected and _IDENTIFIER.fullmatch(found):
        raise MalformedError(
            f'its file identifier is "{found.decode()}", not "{expected.decode()}"'
        )


def _compile_json(name: str, content: bytes, schema: Schema, root: str, notes: list[str]) -> bytes:
    text = without_comments(content.decode(errors="replace"))
    # flatc would take anything else for schema text, and follow its includes.
    if not text.lstrip().startswith("{"):
        raise InputError(
            "Not a FlatBuffer", f"{name} is neither a FlatBuffer nor a JSON object.", file=name
        )
    files = {"schema.bfbs": schema.compiled, "upload0.json": text.encode()}
    arguments = ["--binary", "--force-defaults", "--root-type", root, *files]
    uploads = {"upload0.json": name}
    notes.append(f"{name} is not plain JSON, so flatc read it.")
    try:
        try:
            return flatc.run(arguments, files, uploads)
        except flatc.FlatcError as error:
            if not error.reason.startswith("unknown field"):
                raise
            notes.append(
                f"Keys of {name} that the schema lacks were left out of every format. "
                f"The first is on line {error.line} ({error.reason})."
            )
            return flatc.run(["--unknown-json", *arguments], files, uploads)
    except flatc.FlatcError as error:
        raise error.as_input_error("The payload cannot be read") from None
