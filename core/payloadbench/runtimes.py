"""The list of runtimes. Each has a `Runtime` in the worker, and a `Part` of the set-up in the CLI.

The two cannot import each other, so both find theirs by the names given here.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Registration:
    label: str
    # Of its package in the worker's `runtimes`, its runner, and the runner's build.
    folder: str
    # The module of the CLI's `setup` that has its `PART`, if it needs more than Python.
    setup: str | None = None
    # Set up only when asked for.
    optional: bool = False


REGISTERED = {
    "python": Registration("Python", "python"),
    "node": Registration("JavaScript", "js", setup="npm"),
    "jvm": Registration("JVM", "jvm", setup="jvm", optional=True),
    "go": Registration("Go", "go", setup="go", optional=True),
    "ruby": Registration("Ruby", "ruby", setup="ruby", optional=True),
    "rust": Registration("Rust", "rust", setup="rust", optional=True),
}
