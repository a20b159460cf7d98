from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import DocumentReader, document_writer

_write = document_writer("""\
import cbor2

encode = cbor2.dumps
decode = cbor2.loads
""")

CBOR2 = FormatCodec("cbor2", "cbor", "cbor2", ("cbor2",), _write, DocumentReader)
