"""What is counted before parsing agrees with what is counted after."""

import json

import cbor2
import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.model.documents import survey
from payloadbench.payloads.counting import check_cbor, check_json
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File
from payloadbench.payloads.self_describing import read_self_describing

TEXT = st.text('"\\[]{},: /aé\n', max_size=4)
DOCUMENTS = st.lists(
    st.recursive(
        st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | TEXT,
        lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
        max_leaves=12,
    ),
    min_size=1,
    max_size=3,
)
DEFAULTS = Limits()


def limits(**values):
    return DEFAULTS.model_copy(update=values)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(DOCUMENTS, st.sampled_from([None, 1]))
def test_the_count_before_parsing_is_exact(document, indent):
    found = survey([document])
    text = json.dumps(document, indent=indent, ensure_ascii=False)
    at_most = limits(max_values=found.values, max_depth=found.depth)
    for check, content in ((check_json, text), (check_cbor, cbor2.dumps(document))):
        check("a", content, at_most)
        with pytest.raises(LimitError, match="MAX_VALUES"):
            check("a", content, limits(max_values=found.values - 1))
    with pytest.raises(LimitError, match="MAX_DEPTH"):
        check_json("a", text, limits(max_values=found.values, max_depth=found.depth - 1))
    assert read_self_describing("msgpack", File("a", msgpack.packb(document), at_most)).documents


@pytest.mark.parametrize(
    "text", ['[1, /* " 1 1 [[[[ */ "1 1 1 1"]', '{"a": 1, "b" /**/: 2}', "{a: 1, true: 2,}"]
)
def test_comments_and_bare_keys_are_not_values(text):
    file = File("a", text.encode(), limits(max_values=3, max_depth=1))
    assert survey(read_json(file).documents).values == 3


@pytest.mark.parametrize(
    ("format_", "content"),
    [
        ("cbor", b"\x9f" + b"\x80" * 400),
        ("cbor", b"\x92" + (b"\x92" + b"\x80" * 18) * 17),
        ("msgpack", b"\x9f" + (b"\x9f" + b"\x90" * 15) * 14),
    ],
)
def test_a_message_is_refused_before_its_end(format_, content):
    with pytest.raises(LimitError, match="MAX_VALUES"):
        read_self_describing(format_, File("a", content, limits(max_values=100)))
    with pytest.raises(InputError, match="a is not"):
        read_self_describing(format_, File("a", content, DEFAULTS))


@pytest.mark.parametrize(("format_", "head"), [("cbor", b"\x9a"), ("msgpack", b"\xdd")])
def test_a_length_beyond_the_file_is_damage_and_not_a_limit(format_, head):
    with pytest.raises(InputError, match="a is not"):
        read_self_describing(format_, File("a", head + b"\x01" * 200, limits(max_values=100)))
