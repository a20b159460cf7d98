"""The kit: all that a browser needs to measure one run. Its files are named by their SHA-256."""

from payloadbench.results import Result


class KitCodec(Result):
    id: str
    format: str
    library: str
    version: str
    # The library, bundled for a Web Worker, and the code generated for this run's schema.
    library_file: str
    program_file: str


class KitCase(Result):
    payload: str
    items: int | None
    format: str
    # Each message's plain value. The messages themselves are in the run's test data.
    values_file: str
    # Of the messages and the values together.
    bytes: int


class Kit(Result):
    # The script of each Web Worker.
    runner_file: str
    codecs: list[KitCodec]
    cases: list[KitCase]
    # What a browser is not given, and why.
    notes: list[str] = []

    def files(self) -> set[str]:
        return {
            self.runner_file,
            *(file for each in self.codecs for file in (each.library_file, each.program_file)),
            *(each.values_file for each in self.cases),
        }


class AndroidKit(Result):
    """A Gradle project, as one zip file."""

    file: str
    bytes: int
    codecs: list[str]
    # What is left out, and why.
    notes: list[str] = []
