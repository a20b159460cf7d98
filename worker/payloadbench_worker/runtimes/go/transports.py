"""The ways in which Go's codecs are carried over the loopback interface."""

from dataclasses import dataclass

from payloadbench_worker.runtimes.routines import render


@dataclass(frozen=True)
class Transport:
    label: str
    # The name of the codec whose messages it carries.
    codec: str
    # HTTP's major version, or None for gRPC.
    http: int | None = None

    @property
    def library(self) -> str:
        return "net/http" if self.http else "google.golang.org/grpc"

    def code(self, root: str) -> str:
        if self.http is None:
            return render("go", "grpc.go", root=root)
        content_type = "application/json" if "json" in self.codec else "application/x-protobuf"
        return render("go", "http.go", root=root, major=self.http, content_type=content_type)


TRANSPORTS = {
    "http1-json": Transport("HTTP/1.1", "json", http=1),
    "http2-json": Transport("HTTP/2", "json", http=2),
    "http1-protobuf": Transport("HTTP/1.1", "protobuf", http=1),
    "http2-protobuf": Transport("HTTP/2", "protobuf", http=2),
    "grpc": Transport("gRPC", "protobuf"),
    # For payloads with a long array of numbers.
    "http1-json-base64": Transport("HTTP/1.1", "json-base64", http=1),
    "grpc-bytes": Transport("gRPC", "protobuf-bytes"),
}
