"""Uploads of an exact size, written byte by byte so that even the largest take no time.

Each function gives payloads and schemas, by file name.
"""

import gzip
import io
import json
import struct
import zipfile
import zlib

from payloadbench.formats.capnproto.framing import framed

LANGUAGES = ("proto", "fbs", "avsc", "thrift")
KINDS = ("json", "jsonl", "msgpack", "cbor", "protobuf", "avro", "thrift", "flatbuffers", "capnp")
RECORD_KINDS = ("json", "msgpack", "cbor", "protobuf", "avro", "thrift")
PACKINGS = ("plain", "gzip", "zip", "avro")


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def avro_record(name, **fields):
    listed = [{"name": key, "type": type_} for key, type_ in fields.items()]
    return {"type": "record", "name": name, "fields": listed}


def avro_container(schema, messages):
    """Each message is a deflated block of its own."""

    def sized(data):
        return varint(2 * len(data)) + data

    sync = bytes(range(16))
    metadata = (b"avro.schema", json.dumps(schema).encode(), b"avro.codec", b"deflate")
    header = b"Obj\x01\x04" + b"".join(map(sized, metadata)) + b"\0" + sync
    blocks = (b"\x02" + sized(zlib.compress(m, 1, -zlib.MAX_WBITS)) + sync for m in messages)
    return header + b"".join(blocks)


def of_size(packing, size):
    """A payload that takes `size` bytes once it is expanded."""
    if packing == "avro":
        messages = [_avro_string(part) for part in (size // 2, size - size // 2)]
        return {"a.avro": avro_container(avro_record("M", v="string"), messages)}, {}
    text = b'{"v":"' + b"a" * (size - 8) + b'"}'
    if packing == "gzip":
        return {"a.json.gz": gzip.compress(text, 1)}, {}
    return {"a.zip": zipped({"a.json": text})} if packing == "zip" else {"a.json": text}, {}


def _avro_string(size):
    length = size - len(varint(2 * size))
    return varint(2 * length) + b"a" * length


def of_values(kind, values):
    """`{"v": [1, 1, ...]}`, in which the object and the list are two of the values."""
    count = values - 2
    ones = b"\x01" * count
    match kind:
        case "json":
            return {"a.json": b'{"v":[' + b"1," * (count - 1) + b"1]}"}, {}
        case "jsonl":
            lines = b'{"v":[1]}\n' * (values // 3 - 1)
            return {"a.jsonl": lines + b'{"v":[' + b"1," * (values % 3) + b"1]}\n"}, {}
        case "msgpack":
            return {"a.msgpack": b"\x81\xa1v\xdd" + count.to_bytes(4) + ones}, {}
        case "cbor":
            return {"a.cbor": b"\xa1av\x9a" + count.to_bytes(4) + ones}, {}
        case "protobuf":
            schema = 'syntax = "proto3"; message M { repeated int32 v = 1; }'
            return {"a.bin": b"\x0a" + varint(count) + ones}, {"m.proto": schema}
        case "avro":
            schema = json.dumps(avro_record("M", v={"type": "array", "items": "int"}))
            return {"a.bin": varint(2 * count) + b"\x02" * count + b"\0"}, {"m.avsc": schema}
        case "thrift":
            content = b"\x19\xf5" + varint(count) + b"\x02" * count + b"\0"
            return {"a.bin": content}, {"m.thrift": "struct M { 1: list<i32> v }"}
        case "capnp":
            root = struct.pack("<iHHII", 0, 0, 1, 1, count << 3 | 2)
            content = framed(root + ones + bytes(-count % 8))
            return {"a.bin": content}, {"m.capnp": "struct M { v @0 :List(Int8); }"}
    content = _TABLES + struct.pack("<iII", 8, 4, count) + b"\x01\0\0\0" * count
    return {"a.bin": content}, {"m.fbs": "table M { v: [int]; } root_type M;"}


def of_records(kind, values):
    """`{"v": [{"w": 1}, ...]}`, which is slower to count. An odd `values` is rounded up."""
    count = (values - 1) // 2
    match kind:
        case "json":
            return {"a.json": b'{"v":[' + b'{"w":1},' * (count - 1) + b'{"w":1}]}'}, {}
        case "msgpack":
            return {
                "a.msgpack": b"\x81\xa1v\xdd" + count.to_bytes(4) + b"\x81\xa1w\x01" * count
            }, {}
        case "cbor":
            return {"a.cbor": b"\xa1av\x9a" + count.to_bytes(4) + b"\xa1aw\x01" * count}, {}
        case "protobuf":
            schema = 'syntax = "proto3"; message R { int32 w = 1; } message M { repeated R v = 1; }'
            return {"a.bin": b"\x0a\x02\x08\x01" * count}, {"m.proto": schema}
        case "avro":
            items = {"type": "array", "items": avro_record("R", w="int")}
            schema = json.dumps(avro_record("M", v=items))
            return {"a.bin": varint(2 * count) + b"\x02" * count + b"\0"}, {"m.avsc": schema}
    content = b"\x19\xfc" + varint(count) + b"\x15\x02\0" * count + b"\0"
    return {"a.bin": content}, {"m.thrift": "struct R { 1: i32 w } struct M { 1: list<R> v }"}


# A FlatBuffer's root offset, then the vtable of a table with one field.
_TABLES = struct.pack("<I4H", 12, 6, 8, 4, 0)


def of_depth(kind, depth):
    """`{"v": {"v": ... {}}}`, with `depth` objects."""
    outer = depth - 1
    text = '{"v":' * outer + "{}" + "}" * outer
    match kind:
        case "json":
            return {"a.json": text}, {}
        case "jsonl":
            return {"a.jsonl": f"{{}}\n{text}\n"}, {}
        case "msgpack":
            return {"a.msgpack": b"\x81\xa1v" * outer + b"\x80"}, {}
        case "cbor":
            return {"a.cbor": b"\xa1av" * outer + b"\xa0"}, {}
        case "protobuf":
            heads, size = [], 0
            for _ in range(outer):
                heads.append(b"\x0a" + varint(size))
                size += len(heads[-1])
            schema = 'syntax = "proto3"; message M { M v = 1; }'
            return {"a.bin": b"".join(reversed(heads))}, {"m.proto": schema}
        case "textproto":
            return {"a.txtpb": "v {" * outer + "}" * outer}, of_depth("protobuf", 1)[1]
        case "avro":
            schema = json.dumps(avro_record("M", v=["null", "M"]))
            return {"a.bin": b"\x02" * outer + b"\0"}, {"m.avsc": schema}
        case "thrift":
            schema = "struct M { 1: optional M v }"
            return {"a.bin": b"\x1c" * outer + b"\0" * depth}, {"m.thrift": schema}
        case "capnp":
            content = framed(struct.pack("<iHH", 0, 0, 1) * depth + bytes(8))
            return {"a.bin": content}, {"m.capnp": "struct M { v @0 :M; }"}
    tables = b"".join(struct.pack("<iI", 8 + 8 * index, 4) for index in range(outer))
    content = _TABLES + tables + struct.pack("<i2H", -4, 4, 4)
    return {"a.bin": content}, {"m.fbs": "table M { v: M; } root_type M;"}


def schema_files(language, count, size=0):
    """`count` files of one type each, padded by spaces to `size` bytes in all."""
    form = {
        "proto": 'syntax = "proto3"; message T%d { int32 v%d = 1; }',
        "fbs": "table T%d { v%d: int; }",
        "avsc": json.dumps(avro_record("T%d", **{"v%d": "int"})),
        "thrift": "struct T%d { 1: i32 v%d }",
        "capnp": "struct T%d { v%d @0 :Int32; }",
    }[language]
    files = {f"t{index}.{language}": form % (index, index) for index in range(count)}
    files[f"t0.{language}"] += " " * (size - sum(map(len, files.values())))
    return files
