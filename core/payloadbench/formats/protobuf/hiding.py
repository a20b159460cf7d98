"""Fields with names such as `HasField`, which hide the Python library's methods on a message.

Our own code calls methods through the message's class. The library's text parser does not.
"""

import re
from collections.abc import Iterator
from typing import Any

from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import Message

from payloadbench.formats.protobuf.descriptors import load

ATTRIBUTES = frozenset(name for name in dir(Message) if name[0].isupper()) | {"Extensions"}
_MARK = "_0field"
_FIELD_NAME = re.compile(
    rf"""\#[^\n]*|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?"""
    rf"|(?<![\w.])({'|'.join(sorted(ATTRIBUTES))})(?=\s*[:{{<])"
)


def extensions_of(message: Message) -> Any:
    return object.__getattribute__(message, "Extensions")


def parse_text(text: str, compiled: bytes, root: str) -> Message:
    """Raises `text_format.ParseError`."""
    files = FileDescriptorSet.FromString(compiled)
    hiding = list(_hiding_fields(files))
    for field in hiding:
        field.name += _MARK
    if names := {field.name for field in hiding}:
        text = _FIELD_NAME.sub(lambda m: m[0] + _MARK * (f"{m[1]}{_MARK}" in names), text)
    renamed = load(files.SerializeToString() if hiding else compiled)
    message = renamed.message_class(root)()
    try:
        text_format.Parse(text, message, descriptor_pool=renamed.pool)
    except text_format.ParseError as error:
        error.args = (str(error).replace(_MARK, ""),)
        raise
    if not hiding:
        return message
    return load(compiled).message_class(root).FromString(message.SerializePartialToString())


def _hiding_fields(files: FileDescriptorSet) -> Iterator[Any]:
    messages = [message for file in files.file for message in file.message_type]
    for message in messages:
        messages += message.nested_type
        yield from (field for field in message.field if field.name in ATTRIBUTES)
