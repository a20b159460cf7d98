"""Looks over parsed messages: how much they hold, and what the schema does not know of it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

_VARINT = 0


class Survey:
    """The unknown fields of some messages, by path."""

    def __init__(self, messages: Iterable[Message]) -> None:
        self.unknown: Counter[str] = Counter()
        # Fields that the schema declares, but with another wire type than the payload's.
        self.mismatched: Counter[str] = Counter()
        self.known_bytes = 0
        for message in messages:
            known = _known_size(message)
            self.known_bytes += known
            if known != len(type(message).SerializePartialToString(message)):
                self._visit(message, "")

    def _visit(self, message: Message, prefix: str) -> None:
        declared = type(message).DESCRIPTOR.fields_by_number
        unknown_fields: Any = UnknownFieldSet(message)
        for unknown in unknown_fields:
            field = declared.get(unknown.field_number)
            self.unknown[f"{prefix}(field {unknown.field_number})"] += 1
            # A closed enum sets aside the numbers that it has no name for.
            if field is not None and not (field.enum_type and unknown.wire_type == _VARINT):
                self.mismatched[prefix + field.json_name] += 1
        for field, value in type(message).ListFields(message):
            if field.message_type is not None:
                key = f"[{field.full_name}]" if field.is_extension else field.json_name
                suffix, children = _children(field, value)
                for child in children:
                    self._visit(child, f"{prefix}{key}{suffix}.")


def count_values(messages: list[Message], enough: int) -> int:
    """How many values the messages hold. Counting stops soon after `enough`."""
    count = len(messages)
    pending = list(messages)
    while pending and count <= enough:
        message = pending.pop()
        for field, value in type(message).ListFields(message):
            count += 1 + (len(value) if field.is_repeated else 0)
            if field.message_type is not None and count <= enough:
                pending += _children(field, value)[1]
    return count


def _known_size(message: Message) -> int:
    """The encoded size of the fields that the schema knows."""
    methods = type(message)
    copy = methods()
    methods.CopyFrom(copy, message)
    methods.DiscardUnknownFields(copy)
    return len(methods.SerializePartialToString(copy))


def _children(field: FieldDescriptor, value: Any) -> tuple[str, Iterable[Message]]:
    assert field.message_type is not None
    if field.message_type.GetOptions().map_entry:
        return ".*", (item for item in value.values() if isinstance(item, Message))
    return ("[]", value) if field.is_repeated else ("", [value])
