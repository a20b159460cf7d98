"""Reads payloads that are Cap'n Proto messages, in any form that `capnp convert` writes."""

import re
from collections.abc import Callable

from payloadbench.errors import InputError
from payloadbench.formats.allowance import Allowance, MalformedError
from payloadbench.formats.base import Decoded, Schema
from payloadbench.formats.capnproto import framing
from payloadbench.formats.capnproto.coder import CapnProtoCoder
from payloadbench.formats.capnproto.decoder import Decoder
from payloadbench.formats.capnproto.mirror import mirror
from payloadbench.formats.capnproto.tool import ToolError, Workspace
from payloadbench.limits import Limits
from payloadbench.model.rendering import render

_PLAIN, _PACKED = "capnproto", "capnproto-packed"
_TEXT = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|#[^\n]*)*+\(")
_TEXT_ERROR = re.compile(r"description: [-\d]+: (.*)\n.*input\):(\d+)|failed: (?:.*; )?(.*)")

# Gives each message as it is measured, and as it is decoded.
_Split = Callable[[bytes, Allowance], list[tuple[bytes, bytes]]]


def _plain(content: bytes, _: Allowance) -> list[tuple[bytes, bytes]]:
    return [(each, each) for each in framing.plain_messages(content)]


def _packed(content: bytes, allowance: Allowance) -> list[tuple[bytes, bytes]]:
    return list(framing.packed_messages(content, allowance))


def _flat(content: bytes, allowance: Allowance) -> list[tuple[bytes, bytes]]:
    """One segment without a table, which starts with a pointer to the struct behind it."""
    if len(content) % 8 or content[:4] != bytes(4):
        raise MalformedError("it does not start with a root")
    return _plain(framing.framed(content), allowance)


_FORMS: dict[str, tuple[str, _Split]] = {
    "plain": (_PLAIN, _plain),
    "packed": (_PACKED, _packed),
    "flat": (_PLAIN, _flat),
}


def read_payload(name: str, content: bytes, schema: Schema, limits: Limits) -> Decoded:
    coder = CapnProtoCoder(schema)
    if b"\0" not in content and _TEXT.match(content):
        content = _from_text(name, content, schema, coder.root)
    faults = []
    for form, (format_, split) in _FORMS.items():
        # The table of a message that is cut short also reads as a root, though a wider one.
        if (
            form == "flat"
            and int.from_bytes(content[4:6], "little") > coder.layout[coder.root].words
        ):
            break
        allowance = Allowance(name, limits)
        decoder = Decoder(schema.model, coder.layout, allowance)
        try:
            messages = split(content, Allowance(name, limits))
            allowance.spend(len(messages), 0)
            values = [decoder.decode(plain, coder.root) for _, plain in messages]
        except MalformedError as error:
            faults.append(f"As {form}, {error}.")
            continue
        return Decoded(
            format_,
            render(schema.model, values, coder),
            [measured for measured, _ in messages] if decoder.unknown else None,
            dict(decoder.unknown),
            [f"{name} has no table of segments. Sizes include one."] * (form == "flat"),
            is_resized=decoder.resized,
        )
    raise InputError(
        "Not Cap'n Proto of this schema",
        " ".join([f"{name} cannot be read as a Cap'n Proto {coder.root}.", *faults[:2]]),
        file=name,
    )


def _from_text(name: str, content: bytes, schema: Schema, root: str) -> bytes:
    title, text = "The payload cannot be read", content.removeprefix(b"\xef\xbb\xbf")
    if (declared := mirror(schema.compiled).structs.get(root)) is None:
        raise InputError(title, f"{root} is not a struct that can be a message's root.", file=name)
    try:
        return Workspace(schema.files).run(["convert"], ["text:binary", *declared], text)
    except ToolError as error:
        found = _TEXT_ERROR.search(str(error))
        reason = (found[1] or found[3]) if found else str(error)
        # The tool counts from the start of each message.
        place = f", line {found[2]} of a message" if found and found[2] else ""
        raise InputError(title, f"{name}{place}: {reason[:300]}", file=name) from None
