"""Reads a push from a request's body."""

from google.protobuf import json_format
from google.protobuf.message import DecodeError

from payloadbench.devices.results_pb2 import Push
from payloadbench.errors import InputError

PROTOBUF = "application/x-protobuf"


def is_json(body: bytes, content_type: str) -> bool:
    """curl labels whatever it is given as a form, so other labels leave it to the content."""
    if "json" in content_type or "protobuf" in content_type:
        return "json" in content_type
    return body.removeprefix(b"\xef\xbb\xbf").lstrip(b" \t\r\n").startswith((b'{"', b"{\n", b"{ "))


def read_push(body: bytes, as_json: bool) -> Push:
    push = Push()
    try:
        if as_json:
            json_format.Parse(body.decode("utf-8-sig"), push)
        else:
            push.ParseFromString(body)
    except (json_format.ParseError, DecodeError, ValueError, TypeError, RecursionError) as error:
        form = "the JSON form of" if as_json else "the protobuf encoding of"
        raise InputError(
            "The push cannot be read",
            f"The body is not {form} results.proto's Push: {' '.join(str(error).split())[:600]}",
        ) from None
    return push
