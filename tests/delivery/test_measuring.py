import json
import zlib
from random import Random

import kafka.codec
import pytest
import zstandard
from kafka.record.default_records import DefaultRecordBatchBuilder

from payloadbench.compression import Levels, compressed_sizes
from payloadbench.delivery import measure
from payloadbench.delivery.kafka import FRAMED, record_batches
from payloadbench.delivery.measure import Sender, bytes_per_message
from payloadbench.delivery.survey import Survey
from payloadbench.delivery.types import BATCHES, WAYS, DeliveryOptions, Way
from payloadbench.examples.parcels import scans
from payloadbench.examples.words import Words
from payloadbench.results import Size

DICTIONARY = Way("dictionary", None, "zstd")
KAFKA_CODECS = ["none", "gzip", "snappy", "lz4", "zstd"]


def noise(count, length):
    draw = Random(1)
    return [draw.randbytes(length) for _ in range(count)]


def prose(count):
    words = Words("prose")
    return [words.paragraph(words.choice((1, 2, 40, 400))).encode() for _ in range(count)]


EVENTS = [json.dumps(scan, separators=(",", ":")).encode() for scan in scans(1050)]
SAMPLES = {
    "events": EVENTS,
    "noise": noise(1000, 40),
    "prose": prose(25),
    # Each side of the lengths at which a varint grows.
    "edges": [b"x" * length for length in (0, 1, 56, 57, 58, 63, 64, 8183, 8184, 8191, 8192)],
}


def real_batch(values, codec="none", keys=None):
    builder = DefaultRecordBatchBuilder(2, KAFKA_CODECS.index(codec), False, -1, -1, -1, 2**30)
    for offset, value in enumerate(values):
        builder.append(offset, 1_700_000_000_000, keys[offset] if keys else None, value, [])
    return bytes(builder.build())


def surveyed(messages, **options):
    levels = Levels()
    size = Size(
        payload="p",
        format="json",
        messages=len(messages),
        bytes=sum(map(len, messages)),
        compressed=compressed_sizes(messages, levels),
        fidelity="exact",
    )
    survey = Survey(levels, DeliveryOptions(**options))
    survey.add(size, messages)
    found, dictionaries = survey.measure()
    return found, {row.way: row for row in found.items}, dictionaries


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("codec", KAFKA_CODECS)
def test_kafka_totals_are_a_real_clients(sample, codec):
    messages = SAMPLES[sample]
    # kafka-python's levels.
    sender = Sender(messages, Levels(gzip=9, zstd=3))
    for batch in (batch for batch in BATCHES if batch <= len(messages)):
        starts = range(0, len(messages) - batch + 1, batch)
        real = sum(len(real_batch(messages[at : at + batch], codec)) for at in starts)
        sent = sender.send(Way("kafka", batch, codec))
        assert sent.messages == batch * len(starts)
        assert sent.total == pytest.approx(real, rel=0 if codec == "none" else 0.03, abs=0)


@pytest.mark.parametrize(
    ("format_id", "prefix"), [("avro", b"\0\0\0\0\1"), ("protobuf", b"\0\0\0\0\1\0")]
)
def test_records_are_a_real_clients_with_keys_and_a_registrys_prefix(format_id, prefix):
    messages, options = EVENTS[:100], DeliveryOptions(registry=True)
    values = [prefix + message for message in messages]
    assert record_batches(messages, 100, options, format_id) == [real_batch(values)[61:]]
    for options.key_bytes in (1, 36, 64):
        sent = Sender(messages, Levels(), options, format_id).send(Way("kafka", 100, "none"))
        assert sent.total == len(real_batch(values, keys=[b"k" * options.key_bytes] * 100))


def test_a_real_client_reads_the_frames():
    records = b"".join(EVENTS)
    assert kafka.codec.snappy_decode(FRAMED["snappy"][0](records)) == records
    assert kafka.codec.lz4_decode(FRAMED["lz4"][0](records)) == records


def test_a_stream_is_what_a_websocket_sends():
    """The two messages of RFC 7692, section 7.2.3.2, take 7 bytes and 5."""
    assert Sender([b"Hello"] * 2, Levels()).send(Way("stream", None, "gzip")).total == 12


def test_a_stream_learns_from_earlier_messages():
    _, rows, _ = surveyed(EVENTS)
    whole = len(zlib.compress(b"".join(EVENTS)))
    for name in ("gzip", "zstd"):
        assert whole < rows["stream", None, name].bytes < rows["single", None, name].bytes / 2


@pytest.mark.parametrize(("count", "length"), [(100, 30), (2000, 200)])
def test_nothing_gains_on_random_messages(count, length):
    _, rows, _ = surveyed(noise(count, length))
    assert min(row.bytes_per_message for row in rows.values()) == length
    assert rows[DICTIONARY].bytes_per_message > length
    assert rows[DICTIONARY].pays_after is None


def test_a_dictionary_gains_no_more_than_entropy_allows():
    hexadecimal = [b'{"token":"%b"}' % each.hex().encode() for each in noise(2000, 100)]
    assert 100 < surveyed(hexadecimal)[1][DICTIONARY].bytes_per_message < 140


def test_a_dictionary_is_measured_on_the_messages_that_it_has_not_seen():
    found, rows, [content] = surveyed(EVENTS)
    row, later = rows[DICTIONARY], EVENTS[525:]
    trained = zstandard.ZstdCompressor(dict_data=zstandard.ZstdCompressionDict(content))
    assert (row.trained_on, row.messages, row.raw_bytes) == (525, 525, sum(map(len, later)))
    assert row.bytes == sum(len(trained.compress(message)) for message in later)
    assert row.dictionary_bytes == found.dictionaries[0].bytes == len(content)
    saved = (sum(len(zstandard.compress(message)) for message in later) - row.bytes) / 525
    assert (row.pays_after - 1) * saved < len(content) <= row.pays_after * saved


def test_what_the_sample_cannot_fill_gets_a_reason():
    found, rows, _ = surveyed(EVENTS[:99])
    missing = {way: found.why_not("p", None, "json", way) for way in WAYS if way not in rows}
    assert {way.batch for way in missing} == {None, 100, 1000}
    assert missing["kafka", 100, "lz4"] == "A batch of 100 needs 100 messages. The sample has 99."
    assert "needs 100 messages" in missing[DICTIONARY]
    assert (len(found.skipped), rows["kafka", 10, "none"].messages) == (3, 90)
    assert bytes_per_message(EVENTS[:99], DICTIONARY, Levels()) is None


def test_one_message_travels_alone():
    found, rows, _ = surveyed([b"".join(EVENTS) * 2])
    assert {way.delivery for way in rows} == {"single"}
    assert rows["single", None, "none"].bytes == 2 * sum(map(len, EVENTS))
    assert rows["single", None, "gzip"].compress_ns > 0
    assert all("one message" in skip.reason and not skip.format for skip in found.skipped)


def test_empty_messages_still_cost_their_framing():
    found, rows, _ = surveyed([b""] * 200)
    assert rows["kafka", 1, "none"].bytes_per_message == 68
    assert "too few bytes" in found.why_not("p", None, "json", DICTIONARY)


def test_of_a_large_payload_a_stated_part_is_measured_and_scaled(monkeypatch):
    monkeypatch.setattr(measure, "MOST_BYTES", 25_000)
    messages = noise(300, 100) + noise(100, 500)
    found, rows, _ = surveyed(messages)
    assert "Of 400 messages, the first 200 were measured" in found.notes[0]
    assert "only the first 200" in found.why_not("p", None, "json", Way("kafka", 1000, "none"))
    assert rows["single", None, "zstd"].messages == 400
    way = Way("stream", None, "zstd")
    assert (rows[way].messages, rows[way].raw_bytes) == (200, 20_000)
    # The mean message has 200 bytes, where those that were measured have 100.
    assert rows[way].bytes_per_message == pytest.approx(2 * rows[way].bytes / 200)
    assert bytes_per_message(messages, way, Levels()) == pytest.approx(rows[way].bytes_per_message)
