"""Puts a codec's classes together as a program."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.jvm.toolbox import Files
from payloadbench_worker.runtimes.routines import render


@dataclass(frozen=True)
class Parts:
    """What a codec writes for one schema."""

    # Names the template of the class `Program`, which gets `settings`.
    template: str
    settings: dict[str, object]
    # The contents of `Build`.
    build: str
    # The contents of `Read` or `Visit`, given the class that takes the values.
    read: Callable[[str], str]
    # The contents of more classes of ours, by name.
    classes: dict[str, str] = field(default_factory=dict)
    # What the library's own generator wrote, and the schema from which it did.
    generated: Files = field(default_factory=dict)
    schema: str = ""
    # The contents of `Classes.kt`.
    kotlin: str = ""


def package_of(codec: str) -> str:
    """Each codec has its own, so that an app can hold them all."""
    return f"payloadbench.generated.{codec.replace('-', '_')}"


def assemble(package: str, parts: Parts) -> Program:
    own = {"Build": parts.build, "Read": parts.read("Sink"), **parts.classes}
    source = partial(_render, package=package, has_classes="Classes" in parts.classes)
    shown = {
        "Program": source(parts.template, **parts.settings),
        **{name: source("class", name=name, members=members) for name, members in own.items()},
    }
    sources = {**shown, "Visit": source("class", name="Visit", members=parts.read("Witness"))}
    files = {_path(package, name): text for name, text in sources.items()} | parts.generated
    # The classes after the first have the same few imports.
    program, *others = shown.values()
    timed = [program, *(text[text.index("@SuppressWarnings") :] for text in others)]
    if parts.schema:
        timed.append(f"/* The library's generator made the classes from:\n\n{parts.schema}*/\n")
    if parts.kotlin:
        files[_path(package, "Classes", "kt")] = parts.kotlin
        timed.append(f"// Classes.kt\n\n{parts.kotlin}\n")
    return Program({name: text.encode() for name, text in files.items()}, "\n".join(timed))


def gzip_program(level: int) -> Program:
    package = package_of("gzip")
    text = _render("gzip", package=package, level=level)
    return Program({_path(package, "Program"): text.encode()}, text)


def _render(template: str, **settings: object) -> str:
    return render("jvm", f"{template}.java", **settings) + "\n"


def _path(package: str, name: str, suffix: str = "java") -> str:
    return f"{package.replace('.', '/')}/{name}.{suffix}"
