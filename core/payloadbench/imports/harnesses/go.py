"""The text that `go test -bench` prints, also inside the events of `go test -json`."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Any

from payloadbench.imports.harness import Found, Harness, joined
from payloadbench.imports.types import Machine

# A name and its count of iterations, or a name and the padding after it. Go prints the name
# before it runs the benchmark, so what that prints may come before or after the name.
_NAME = re.compile(r"^\s*(Benchmark\S*)(?=\s+\d+\s+\S+\s+\S| {2})|(Benchmark\S{0,999}) *\t")
_TIME = re.compile(r"\d\s+[\d.e+-]+\s+ns/op")
_SETTING = re.compile(r"\s*(goos|goarch|cpu|pkg):\s*(.*)")
_PACKAGE_END = re.compile(r"(ok|FAIL|\?)\s")
_PROCESSORS = re.compile(r"-\d+$")


def _recognises(content: Any) -> bool:
    return isinstance(content, str) and any(map(_NAME.search, _lines(content)))


def _read(content: str) -> tuple[Machine, list[Found]]:
    settings: dict[str, str] = {}
    found: dict[tuple[str, str], Found] = {}
    # The benchmark whose name has been printed, and whose figures have not.
    waiting = None
    starts: Counter[tuple[str, str]] = Counter()
    for line in _lines(content):
        figures = line
        if setting := _SETTING.match(line):
            settings[setting[1]] = setting[2].strip()
        elif _PACKAGE_END.match(line):
            waiting = None
        elif named := _NAME.search(line):
            package, name = key = settings.get("pkg", ""), named[1] or named[2]
            # A name that repeats, as with -count, is another sample.
            waiting = found.setdefault(key, Found(name, variant=package, written_name=name))
            starts[key] += 1
            figures = line[named.end() :]
        if waiting and "ns/op" in figures and (_TIME.search(figures) or _is_figures(figures)):
            _add(waiting, figures.split())
            waiting = None
    for key, each in found.items():
        if not each.time_ns:
            each.problem = "No time follows its name. It failed, or its output is cut short."
        elif lost := starts[key] - len(each.time_ns):
            each.notes.append(f"Runs that gave no time are left out: {lost:,}.")
    _take_off_processors(list(found.values()))
    machine = Machine(
        model=settings.get("cpu") or "go test",
        os=joined(settings.get("goos"), settings.get("goarch")),
        runtime="Go",
    )
    return machine, list(found.values())


def _is_figures(line: str) -> bool:
    """A count and then pairs, of which the time need not be the first."""
    words = line.split()
    return words[0].isdigit() and "ns/op" in words[2::2]


def _take_off_processors(found: list[Found]) -> None:
    """Go adds GOMAXPROCS to each name unless it is 1, and a sub-benchmark's own may end alike."""
    ends = {each.name: "".join(_PROCESSORS.findall(each.name)) for each in found}
    counts = {end for name, end in ends.items() if "/" not in name}
    if len(set(ends.values())) == 1:
        counts = set(ends.values())
    bare = {name: name.removesuffix(end) if end in counts else name for name, end in ends.items()}
    uses = Counter(bare.values())
    for each in found:
        name = bare[each.name]
        each.parameters = dict(re.findall(r"(?<=[/,])(\w+)=([^/,]+)", name))
        # With -cpu, each count is a benchmark of its own.
        each.name = name if uses[name] == 1 else f"{name} (cpu={ends[each.name][1:] or 1})"


def _add(found: Found, words: list[str]) -> None:
    """Of two figures with one unit the last counts, as the benchmark may have printed the first."""
    figures = {unit: value for value, unit in pairwise(words)}
    for unit, samples in ("ns/op", found.time_ns), ("B/op", found.allocated_bytes):
        with suppress(KeyError, ValueError):
            samples.append(float(figures[unit]))


def _lines(text: str) -> list[str]:
    if text.startswith('{"'):
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            events = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
            text = "".join(event.get("Output", "") for event in events)
    return text.splitlines()


HARNESS = Harness("go", "Go", "go", _recognises, _read)
