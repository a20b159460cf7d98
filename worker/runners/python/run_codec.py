"""Starts the Python runner."""

import os

from payloadbench_runner import wire
from payloadbench_runner.server import Server


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not land between replies.
    os.dup2(2, 1)
    # numpy's idle worker threads spin, which a CPU clock would count.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # glibc returns freed memory to the kernel until it has seen a larger block freed. Left to that,
    # page faults would depend on which payloads and checks came earlier in this process.
    bytes(30 * 1024 * 1024)
    server = Server()
    for request in wire.frames(os.fdopen(0, "rb")):
        reply = server.answer(request)
        replies.write(len(reply).to_bytes(4, "little") + reply)
        replies.flush()


if __name__ == "__main__":
    main()
