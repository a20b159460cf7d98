"""Puts a program's files together."""

from collections.abc import Callable
from dataclasses import dataclass, field

from payloadbench_worker.runtimes.base import Program
from payloadbench_worker.runtimes.routines import render
from payloadbench_worker.runtimes.rust.reading import Reader
from payloadbench_worker.runtimes.rust.structs import Structs


@dataclass(frozen=True)
class Source:
    """A format's code, apart from its structs and its `read`."""

    structs: Structs
    reader: Callable[[Structs, str], Reader]
    # Defines `build`, `encode` and `decode`.
    timed: list[str]
    # The types that `build` and `decode` give, with `'a` for the life of what they were given.
    built: str
    decoded: str
    encoded: str = "Vec<u8>"
    # What the library's own generator wrote, by the name of its module.
    modules: dict[str, str] = field(default_factory=dict)


def format_program(source: Source) -> Program:
    value = source.structs.whole(source.structs.model.root)
    read, visit = (source.reader(source.structs, verb).text() for verb in ("read", "visit"))
    structs, loaders = source.structs.text()
    timed = "\n\n".join([*source.timed, read, structs]).strip() + "\n"
    untimed = render("rust", "format.rs", source=source, value=value, rest=[visit, loaders])
    return _program(timed, untimed, source.modules)


def compression_program(name: str, level: int) -> Program:
    return _program(render("rust", f"{name}.rs", level=level), "", {})


def _program(timed: str, untimed: str, modules: dict[str, str]) -> Program:
    main = render("rust", "main.rs", untimed=untimed, modules=modules)
    files = {"main": main, "timed": timed, **modules}
    return Program({f"{name}.rs": text.encode() for name, text in files.items()}, timed)
