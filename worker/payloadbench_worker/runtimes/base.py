"""What the conductor needs from a runtime. The runner's side is in `protos/runner.proto`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, TypeAlias

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Schema


@dataclass(frozen=True)
class Codec:
    # The runtime's id, a slash and a name, such as "python/orjson".
    id: str
    library: str
    version: str
    # A codec has either a format or a compression, and compresses every format.
    format: str | None = None
    compression: str | None = None
    # Passed on in the runner's `Hello`.
    modules: tuple[str, ...] = ()
    # Such as "HTTP/2". Such a codec has only `round_trip`, and runs only when it is named.
    transport: str | None = None
    # The files that `Runtime.compile` adds are then stored, and serve later runs in its place.
    slow_to_compile: bool = False

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]


@dataclass(frozen=True)
class Program:
    """The code that one codec needs for one schema."""

    # By relative path.
    files: dict[str, bytes]
    # What users are shown as "what was timed".
    timed_code: str


@dataclass(frozen=True)
class Pace:
    """How one operation on one case is timed in each fresh process. Times are in seconds."""

    # Warm-up lasts at least this long, and then until timings are steady, up to the cap.
    warm_up: float
    warm_up_cap: float
    # The length of a batch, which grows if the runner's clock is coarse.
    batch: float
    # All the timed batches together.
    timed: float
    # A second warm-up, after every operation has had its first. With a JIT compiler, a later case
    # can take a new branch, and the code compiled for the earlier ones is then thrown away.
    rewarm: float = 0
    # The least that a whole plan may spend on further rounds for its close calls.
    close_calls: float = 12
    # Where the collector would charge one timing for another's objects, a codec's cases are spread
    # over up to this many pairs of processes: one that reads, and one that writes.
    apart: int = 0


# Gives a schema's source files, by path.
Generator: TypeAlias = Callable[[Schema], dict[str, str]]


class Runtime(ABC):
    # The first part of its codecs' ids.
    id: str
    # Of its generated code.
    language: str
    # Of that code's files, by which pages highlight it. The language's name, if empty.
    suffix = ""
    # Programs on PATH that may be the system's own, and that the sandbox must therefore show.
    programs: tuple[str, ...] = ()
    # More than one where its compiler keeps a single core busy.
    compilers_at_once = 1
    # Tests turn this off, since a compiler spends much of its time optimising.
    optimised = True
    # The form in which a library ships, which `library_bytes` weighs.
    library_counted_as = ""
    # Every codec that a project uses through generated code, by name. None: workers lack its
    # generator.
    generators: ClassVar[Mapping[str, Generator | None]] = {}

    @abstractmethod
    def version(self) -> str | None:
        """Such as "CPython 3.11.2". None if the runtime is not installed on this machine."""

    @abstractmethod
    def codecs(self) -> list[Codec]:
        """Every codec, installed or not. An unknown version is empty."""

    @abstractmethod
    def command(self) -> list[str]:
        """Starts a runner."""

    @abstractmethod
    def pace(self, codec: Codec) -> Pace: ...

    @abstractmethod
    def generate(self, codec: Codec, schema: Schema) -> Program:
        """Write a format's program. Raises `UnsupportedError` at a limit of the library."""

    @abstractmethod
    def generate_compression(self, codec: Codec, level: int) -> Program: ...

    def compile(self, codec: Codec, folder: Path) -> None:  # noqa: B027
        """Work on a program's files in place, once, before any runner loads them."""

    def stage_values(self, values: bytes) -> bytes:
        """Turn a bundle's values into the file that this runtime's runner loads."""
        return values

    def library_bytes(self, codec: Codec) -> int:
        """The size of a codec's library with its dependencies."""
        raise UnsupportedError(f"The {self.id} runtime does not weigh libraries.")
