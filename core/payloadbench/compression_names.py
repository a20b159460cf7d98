"""The names of `compression`, apart so that the command line can start without Pydantic."""

from typing import Literal

Compression = Literal["none", "gzip", "zstd", "brotli"]
# Snappy and LZ4 are measured only in Kafka's batches.
WireCompression = Literal[Compression, "snappy", "lz4"]
