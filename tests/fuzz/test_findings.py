"""Inputs that once crashed a reader or were misread. Those of one format are in its own tests."""

import json

import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.payloads.reading import read_payload


def har(*contents):
    entries = [{"request": {}, "response": {"content": content}} for content in contents]
    return json.dumps({"log": {"entries": entries}}).encode()


def test_a_har_body_that_is_not_base64_is_left_out():
    content = har({"encoding": "base64", "text": "é"}, {"text": "[1]"})
    payload = read_payload("a.har", content, {}, Limits())
    assert payload.documents == [[1]]
    assert "left out (1)" in payload.notes[0]


def test_a_har_body_over_a_limit_is_not_left_out():
    content = har({"text": "[1]"}, {"text": "[1]\n" * 101})
    with pytest.raises(LimitError, match="MAX_VALUES"):
        read_payload("a.har", content, {}, Limits(max_values=100))


def test_a_capture_names_the_line_of_its_first_broken_body():
    content = b"".join(b"HTTP/2 200\n\n%s\n" % body for body in (b"[1]", b"[2 3]", b"[4 5]"))
    with pytest.raises(InputError) as caught:
        read_payload("a.txt", content, {}, Limits())
    assert (caught.value.line, caught.value.column) == (6, 4)
