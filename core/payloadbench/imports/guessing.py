"""Guessing from a benchmark's name and parameters what it measured."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from payloadbench.imports.types import MAX_NAME, Benchmark, Mapping
from payloadbench.results import COMPRESSIONS, METRIC_UNITS, Size

Meaning = TypeVar("Meaning")

_LIBRARIES = {
    "json": "jackson-jr jackson moshi gson orjson ujson simdjson rapidjson nlohmann oj yajl "
    "kotlinx-json newtonsoft system-text-json jsoniter easyjson sonic",
    "protobuf": "protobuf-lite kotlinx-protobuf protobuf-net swift-protobuf vtprotobuf wire",
}
_SPELLINGS = {
    "protobuf": "proto protobuf proto-buf",
    "flatbuffers": "flatbuffers flatbuffer flat-buffers flat-buffer",
    "capnproto-packed": "capnproto-packed capnp-packed",
    "capnproto": "capnproto capn-proto capnp pycapnp",
    "msgpack": "msgpack msg-pack messagepack message-pack",
}
_DECODING = "decode decoding deserialize deserialise unmarshal parse parsing loads load unpack read"
_ENCODING = "encode encoding serialize serialise marshal dumps dump pack write"


def guess(benchmark: Benchmark, platform: str, sizes: Sequence[Size]) -> Mapping:
    """Parameters named as a mapping's fields are taken at their word."""
    said = {name.lower(): value for name, value in benchmark.parameters.items()}
    words = _words(f"{benchmark.name} {' '.join(said.values())}")
    formats = list(dict.fromkeys(size.format for size in sizes))
    library, format_id = _library_and_format(words, formats)
    if said.get("format") in formats:
        format_id = said["format"]
    metric = said["metric"] if said.get("metric") in METRIC_UNITS else _metric(words, format_id)
    name = metric.partition("compress_")[2] or library or format_id
    payload = _payload(words, said.get("payload"), [size.payload for size in sizes])
    points = [size.items for size in sizes if size.payload == payload and size.items]
    codec = said.get("codec") or name
    return Mapping(
        payload=payload,
        items=_last({str(items): items for items in points}, words),
        format=format_id,
        codec=codec if "/" in codec or not codec else f"{platform}/{codec}"[:MAX_NAME],
        metric=metric,
    )


def _words(text: str) -> str:
    """As in "-decode-json-100-"."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text)
    return f"-{'-'.join(words).lower()}-"


def _last(meanings: dict[str, Meaning], words: str) -> Meaning | None:
    """A method's name says more than its class's, and comes later. Of equals, the longest wins."""
    ends = {
        phrase: (at + len(phrase), len(phrase))
        for phrase in meanings
        if (at := words.rfind(f"-{phrase}-")) >= 0
    }
    return meanings[max(ends, key=ends.__getitem__)] if ends else None


def _library_and_format(words: str, formats: list[str]) -> tuple[str, str]:
    spelt = {word: each for each in formats for word in _SPELLINGS.get(each, each).split()}
    known = {name: (name, each) for each, names in _LIBRARIES.items() for name in names.split()}
    library, usual_format = _last(known, words) or ("", "")
    format_id = _last(spelt, words) or (usual_format if usual_format in formats else "")
    # Jackson also writes CBOR and XML, and each must be a codec of its own.
    other_use = library and format_id not in ("", usual_format)
    return f"{library}-{format_id}" if other_use else library, format_id


def _metric(words: str, format_id: str) -> str:
    compression = _last({name: name for name in COMPRESSIONS}, words)
    way = _last({"compress": "compress", "decompress": "decompress"}, words)
    if compression:
        # Without either verb it times unpacking and decoding as one, for which there is no metric.
        return f"{way}_{compression}" if way else ""
    # Parsing a FlatBuffer reads nothing, and must not pass for the whole job.
    lazy = format_id in ("flatbuffers", "capnproto", "capnproto-packed") and "-read-" not in words
    verbs = dict.fromkeys(_DECODING.split(), "decode" if lazy else "decode_read")
    return _last(verbs | dict.fromkeys(_ENCODING.split(), "build_encode"), words) or ""


def _payload(words: str, said: str | None, names: Iterable[str]) -> str:
    distinct = set(names)
    if len(distinct) == 1:
        return distinct.pop()
    if said in distinct:
        return said or ""
    stems = {_words(PurePosixPath(name).stem).strip("-"): name for name in sorted(distinct)}
    return _last(stems, words) or ""
