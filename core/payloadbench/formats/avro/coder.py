"""Values to bytes and back, through fastavro."""

from collections.abc import Callable, Sequence
from io import BytesIO

import fastavro
from fastavro import _read_py

from payloadbench.errors import UnsupportedError
from payloadbench.formats.avro.nodes import root_schema
from payloadbench.formats.avro.plans import Planner
from payloadbench.formats.base import Schema
from payloadbench.model.types import Ref, Value


class Datums:
    """Writes and reads single values of one type. Give `on_free_value` to read uploaded bytes."""

    def __init__(
        self,
        schema: Schema,
        root: str | None = None,
        on_free_value: Callable[[], None] | None = None,
    ) -> None:
        node = root_schema(schema, root)
        planner = Planner(node, schema.model, on_free_value)
        self._plan = planner.plan(node, Ref(root) if root else schema.model.root)
        self._wire = fastavro.parse_schema(self._plan.wire)
        # On data that nests without end, the compiled reader overflows the C stack.
        may_overflow = on_free_value is not None and planner.is_recursive
        self._read = _read_py.schemaless_reader if may_overflow else fastavro.schemaless_reader

    def encode(self, value: Value) -> bytes:
        stream, convert = BytesIO(), self._plan.write
        fastavro.schemaless_writer(stream, self._wire, convert(value) if convert else value)
        return stream.getvalue()

    def read(self, stream: BytesIO) -> Value:
        datum, convert = self._read(stream, self._wire), self._plan.read
        return convert(datum) if convert else datum


class AvroCoder:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._by_root: dict[str | None, Datums] = {}

    def encode(self, values: Sequence[Value], root: str | None = None) -> list[bytes]:
        try:
            return list(map(self._datums(root).encode, values))
        except UnicodeError:
            raise UnsupportedError(
                "Avro strings are UTF-8, which cannot hold half of a surrogate pair."
            ) from None

    def decode(self, messages: Sequence[bytes], root: str | None = None) -> list[Value]:
        read = self._datums(root).read
        return [read(BytesIO(message)) for message in messages]

    def _datums(self, root: str | None) -> Datums:
        if root not in self._by_root:
            self._by_root[root] = Datums(self._schema, root)
        return self._by_root[root]
