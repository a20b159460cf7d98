from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import (
    BASE64_MODULES,
    DocumentReader,
    document_writer,
)

_write = document_writer("""\
import orjson

encode = orjson.dumps
decode = orjson.loads
""")

ORJSON = FormatCodec("orjson", "json", "orjson", ("orjson",), _write, DocumentReader)
ORJSON_BASE64 = FormatCodec(
    "orjson-base64", "json-base64", "orjson", ("orjson", *BASE64_MODULES), _write, DocumentReader
)
