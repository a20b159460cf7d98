from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import (
    BASE64_MODULES,
    DocumentReader,
    document_writer,
)

_write = document_writer("""\
import json

encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
decode = json.loads


def encode(value):
    return encoder.encode(value).encode()
""")

JSON = FormatCodec("json", "json", None, ("json",), _write, DocumentReader)
JSON_BASE64 = FormatCodec(
    "json-base64", "json-base64", None, ("json", *BASE64_MODULES), _write, DocumentReader
)
