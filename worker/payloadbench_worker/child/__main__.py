"""The child: `python -m payloadbench_worker.child MEMORY_BYTES [MODULE...]`.

It imports the modules, waits for work on stdin, and writes its events to stdout.
"""

import importlib
import os
import pickle
import resource
import sys
import traceback
from contextlib import suppress
from typing import IO

from payloadbench.errors import InputError, PayloadbenchError
from payloadbench_worker.child.frames import Failed, Finished, OutOfMemory, write_frame


def main(memory_bytes: int, modules: list[str]) -> None:
    # Whatever a library prints must not end up among the frames.
    with os.fdopen(os.dup(1), "wb") as frames:
        os.dup2(2, 1)
        for module in modules:
            importlib.import_module(module)
        _cap(resource.RLIMIT_CORE, 0)
        # Not RLIMIT_AS, under which Node and the JVM cannot start.
        _cap(resource.RLIMIT_DATA, memory_bytes)
        # The pipe stays open for more work, so a program that inherited it could wait on it.
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as jobs:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            while jobs.peek(1):
                write_frame(frames, _work(jobs, frames))


def _cap(limit: int, amount: int) -> None:
    # macOS refuses some caps, and a lower one may be in force already.
    with suppress(ValueError, OSError):
        resource.setrlimit(limit, (amount, amount))


def _work(jobs: IO[bytes], frames: IO[bytes]) -> Finished | Failed | OutOfMemory:
    try:
        work, argument = pickle.load(jobs)
        for event in work(argument):
            write_frame(frames, event)
            del event
    except MemoryError:
        return OutOfMemory()
    except InputError as error:
        return Failed(error.title, error.detail, error.file, error.line, error.column, error.roots)
    except PayloadbenchError as error:
        return Failed(error.title, error.detail)
    except Exception as error:
        traceback.print_exc()
        cause = f"{type(error).__name__}: {error}"[:500]
        return Failed("Internal error", f"This is a fault in Payloadbench. {cause}")
    return Finished()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
