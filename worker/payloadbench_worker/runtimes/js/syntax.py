"""Spells JavaScript. Names from uploads reach generated code through here and nowhere else."""

import base64
import json
import math
import re
from collections.abc import Iterable

from payloadbench.model.names import Namer, pascal_case
from payloadbench.model.types import Value
from payloadbench_worker.runtimes import routines
from payloadbench_worker.runtimes.routines import Lines as Lines

_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
# Every object seems to have these, through Object.prototype.
INHERITED = frozenset(
    {"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "valueOf"}
    | {"toString", "toLocaleString", "__proto__"}
    | {f"__{verb}{noun}__" for verb in ("define", "lookup") for noun in ("Getter", "Setter")}
)


def literal(value: Value) -> str:
    match value:
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case bytes():
            return f"Uint8Array.from(atob({literal(base64_text(value))}), (c) => c.charCodeAt(0))"
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case dict():
            return object_of((str(key), literal(item)) for key, item in value.items())
    return json.dumps(value)


def base64_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def member(owner: str, key: str) -> str:
    """Reads a property, which is undefined unless the object has it as its own."""
    access = f"{owner}.{key}" if _IDENTIFIER.fullmatch(key) else f"{owner}[{literal(key)}]"
    if key in INHERITED:
        return f"(Object.hasOwn({owner}, {literal(key)}) ? {access} : undefined)"
    return access


def entry(key: str, value: str) -> str:
    """One property of an object literal."""
    if key == "__proto__":
        # Spelled any other way, it would set the prototype.
        return f'["__proto__"]: {value}'
    return f"{key if _IDENTIFIER.fullmatch(key) else literal(key)}: {value}"


def object_of(entries: Iterable[tuple[str, str]]) -> str:
    return f"{{ {', '.join(entry(key, value) for key, value in entries)} }}"


def indent(lines: Iterable[str]) -> Lines:
    return [f"  {line}" for line in lines]


def block(head: str, body: Lines) -> Lines:
    return [f"{head} {{", *indent(body), "}"]


def when(condition: str, body: Lines) -> Lines:
    if len(body) == 1:
        return [f"if ({condition}) {body[0]}"]
    return block(f"if ({condition})", body) if body else []


def first_of(branches: Iterable[tuple[str, Lines]]) -> Lines:
    """An if-else chain."""
    lines: Lines = []
    for condition, body in branches:
        head = f"{lines.pop()} else if" if lines else "if"
        lines += block(f"{head} ({condition})", body)
    return lines


def paragraphs(parts: Iterable[Lines]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """A distinct capitalised identifier for each name, made from its last part."""
    namer = Namer(separator="")
    return {
        name: namer.claim(re.sub("[^A-Za-z0-9]", "", pascal_case(name.rpartition(".")[2])))
        for name in names
    }


def render(template: str, **parts: object) -> str:
    return routines.render("js", f"{template}.js", literal=literal, **parts)
