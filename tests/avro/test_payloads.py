import contextlib
import json
import random
from io import BytesIO

import avro.datafile
import avro.io
import avro.schema
import fastavro
import pytest

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.avro import FORMATS
from payloadbench.formats.avro.container import read_container
from payloadbench.limits import Limits
from tests.support.schemas import read

AVRO = FORMATS[0]
SCHEMA = {
    "type": "record",
    "name": "Row",
    "fields": [{"name": "id", "type": "long"}, {"name": "text", "type": ["null", "string"]}],
}
ROWS = [{"id": number, "text": "x" * 50} for number in range(60)]
ROW_SIZE = 53
CODECS = ["null", "deflate", "snappy", "bzip2", "xz", "zstandard"]


def container(codec="null", rows=ROWS):
    stream = BytesIO()
    if codec == "zstandard":
        # fastavro would need another package to write this one.
        schema = avro.schema.parse(json.dumps(SCHEMA))
        writer = avro.datafile.DataFileWriter(stream, avro.io.DatumWriter(), schema, codec)
        for row in rows:
            writer.append(row)
        writer.flush()
        return stream.getvalue()
    fastavro.writer(stream, SCHEMA, rows, codec=codec, sync_interval=500, sync_marker=b"s" * 16)
    return stream.getvalue()


def read_payload(content, schema=SCHEMA, **limits):
    schema = read(AVRO, {"m.avsc": json.dumps(schema)})
    return AVRO.language.read_payload("row.bin", content, schema, Limits(**limits))


@pytest.mark.parametrize("codec", CODECS)
def test_containers_are_read_up_to_the_limit_on_their_expanded_size(codec):
    size = len(ROWS) * ROW_SIZE

    schema, decoded = read_container("a.avro", container(codec), Limits(max_payload_bytes=size))

    assert decoded.documents == ROWS
    assert sum(map(len, decoded.encoded)) == size
    assert json.loads(schema.files["schema.avsc"]) == SCHEMA
    with pytest.raises(LimitError, match="MAX_PAYLOAD_BYTES"):
        read_container("a.avro", container(codec), Limits(max_payload_bytes=size - 1))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (container()[:-20], "cut short after 50 messages"),
        (container()[:30], "header"),
        (container(rows=[]), "no messages"),
        (container("xz").replace(b"\x04xz", b"\x04zz"), '"zz"'),
    ],
    ids=["cut", "header", "empty", "codec"],
)
def test_broken_containers_are_refused(content, words):
    with pytest.raises(InputError, match=words):
        read_container("a.avro", content, Limits())


@pytest.mark.parametrize("codec", CODECS)
def test_damage_never_crashes_the_reader(codec):
    whole, randomness = container(codec, ROWS[:3]), random.Random(codec)
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[randomness.randrange(len(whole))] = randomness.randrange(256)
        with contextlib.suppress(InputError):
            assert read_container("a.avro", bytes(damaged), Limits())[1].documents


def test_a_datum_is_read_bare_or_behind_either_header():
    canonical = fastavro.schema.to_parsing_canonical_form(SCHEMA)
    single_object = b"\xc3\x01" + bytes.fromhex(
        fastavro.schema.fingerprint(canonical, "CRC-64-AVRO")
    )

    for header in (b"", single_object, b"\x00\x00\x00\x00\x07"):
        decoded = read_payload(header + b"\x02\x02\x02a")
        assert decoded.documents == [{"id": 1, "text": "a"}]
        assert decoded.encoded == [b"\x02\x02\x02a"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x02\x02\x08a", "ends before"),
        (b"\x02\x00rest", "4 bytes are left over"),
        (b"\x02\x08", "index"),
        (b"\x02\x01\x02a", "no value of the schema"),
        (b"\xc3\x01" + bytes(8) + b"\x02\x00", "another schema"),
    ],
)
def test_other_bytes_are_refused(content, words):
    with pytest.raises(InputError, match=words):
        read_payload(content)


@pytest.mark.parametrize(
    "item",
    [
        "null",
        {"type": "record", "name": "R", "fields": []},
        {"type": "fixed", "name": "F", "size": 0},
    ],
)
def test_an_endless_array_of_nothing_is_refused(item):
    with pytest.raises(LimitError, match="MAX_VALUES"):
        read_payload(b"\xfe\xff\xff\xff\xff\x7f", {"type": "array", "items": item}, max_values=99)


@pytest.mark.parametrize("next_", [["null", "N"], "N"])
def test_endless_nesting_is_refused(next_):
    schema = {"type": "record", "name": "N", "fields": [{"name": "next", "type": next_}]}

    with pytest.raises(LimitError, match="MAX_DEPTH"):
        read_payload(b"\x02" * 1_000_000, schema)


def test_an_int_has_32_bits():
    assert read_payload(b"\xfe\xff\xff\xff\x0f", "int").documents == [2**31 - 1]
    with pytest.raises(InputError, match="too large for Avro's int"):
        read_payload(b"\x80\x80\x80\x80\x10", "int")
