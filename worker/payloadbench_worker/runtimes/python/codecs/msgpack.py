from payloadbench_worker.runtimes.python.codec import FormatCodec
from payloadbench_worker.runtimes.python.documents import DocumentReader, document_writer

_write = document_writer("""\
import msgpack

encode = msgpack.Packer().pack
decode = msgpack.unpackb
""")

MSGPACK = FormatCodec("msgpack", "msgpack", "msgpack", ("msgpack",), _write, DocumentReader)
