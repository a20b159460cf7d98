"""The text that `go test -bench` prints, also inside the events of `go test -json`."""

import json
import re
from contextlib import suppress
from typing import Any

from payloadbench.imports.harness import Found, Harness, joined
from payloadbench.imports.types import Machine

_RESULT = re.compile(r"(Benchmark\S*)\s+\d+\s+(\S+\s+\S.*)")
_SETTING = re.compile(r"(goos|goarch|cpu|pkg):\s*(.*)")
_PROCESSORS = re.compile(r"-\d+$")


def _recognises(content: Any) -> bool:
    return isinstance(content, str) and any(map(_RESULT.match, _lines(content)))


def _read(content: str) -> tuple[Machine, list[Found]]:
    settings: dict[str, str] = {}
    found: dict[tuple[str, str], Found] = {}
    for line in _lines(content):
        if setting := _SETTING.match(line):
            settings[setting[1]] = setting[2]
        elif result := _RESULT.match(line):
            name, package = result[1], settings.get("pkg", "")
            parameters = dict(re.findall(r"(?<=[/,])(\w+)=([^/,]+)", _PROCESSORS.sub("", name)))
            new = Found(name, parameters=parameters, variant=package)
            # A name that repeats, as with -count, is another sample.
            _add(found.setdefault((package, name), new), result[2].split())
    machine = Machine(
        model=settings.get("cpu") or "go test",
        os=joined(settings.get("goos"), settings.get("goarch")),
        runtime="Go",
    )
    return machine, list(found.values())


def _add(found: Found, words: list[str]) -> None:
    for value, unit in zip(words[::2], words[1::2], strict=False):
        # A line that the benchmark itself printed can look like a result.
        with suppress(ValueError):
            if unit == "ns/op":
                found.time_ns.append(float(value))
            elif unit == "B/op":
                found.allocated_bytes.append(float(value))


def _lines(text: str) -> list[str]:
    if text.startswith('{"'):
        with suppress(ValueError, AttributeError, TypeError, RecursionError):
            events = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
            text = "".join(event.get("Output", "") for event in events)
    return [line.strip() for line in text.splitlines()]


HARNESS = Harness("go", "Go", "go", _recognises, _read)
