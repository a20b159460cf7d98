"""A file of JSON or YAML as JSON's values, within limits on nesting and aliases."""

import json
import re
from contextlib import suppress
from typing import Any

import yaml

from payloadbench.errors import InputError, LimitError
from payloadbench.model.types import Document
from payloadbench.payloads.relaxed_json import relax

TITLE = "Unreadable OpenAPI or JSON Schema"
MOST_NESTING = 200
# The values that a file's aliases may stand for, together.
MOST_ALIASED = 1_000_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d{0,99})(\.\d*)?([eE][-+]?\d+)?", re.ASCII)


def load(name: str, text: str) -> Document:
    try:
        if not text.lstrip().startswith(("{", "[", "//", "/*")):
            return _from_yaml(name, text)
        with suppress(json.JSONDecodeError):
            return json.loads(text)
        return json.loads(relax(text)[0])
    except json.JSONDecodeError as error:
        line, problem = error.lineno, error.msg
    except yaml.MarkedYAMLError as error:
        line, problem = error.problem_mark.line + 1 if error.problem_mark else 1, str(error.problem)
        if "\t" in "".join(text.split("\n")[line - 1 : line])[:1]:
            problem = "it is indented with a tab, and YAML needs spaces"
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(TITLE, f"{name}: {str(error).splitlines()[0]}.", file=name) from None
    except RecursionError:
        raise too_deep(name) from None
    raise InputError(TITLE, f"{name}, line {line}: {problem}.", file=name, line=line)


def too_deep(name: str) -> LimitError:
    return LimitError("Over a limit", f"{name} nests over {MOST_NESTING} levels deep.", file=name)


def _from_yaml(name: str, text: str) -> Document:
    """From events: PyYAML's loader has no limits, and reads `NO` or `200:` as YAML 1.1 does."""
    # For each open collection: its start, its items, and the count of values before it.
    stack: list[tuple[Any, list[Document], int]] = [(None, [], 0)]
    anchors: dict[str | None, tuple[Document, int]] = {}
    count = aliased = 0
    for event in yaml.parse(text, _LOADER):
        parent, items, _ = stack[-1]
        before = count
        if isinstance(event, yaml.ScalarEvent):
            is_key = isinstance(parent, yaml.MappingStartEvent) and len(items) % 2 == 0
            value = _plain(event.value) if event.implicit[0] and not is_key else event.value
            count += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append((event, [], count))
            if len(stack) > MOST_NESTING:
                raise too_deep(name)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            event, items, before = stack.pop()
            value = _mapping(items) if isinstance(event, yaml.MappingStartEvent) else items
            count += 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise ValueError(f"the alias *{event.anchor} is inside its anchor, or has none")
            value, size = anchors[event.anchor]
            count, aliased = count + size, aliased + size
            if aliased > MOST_ALIASED:
                detail = f"The YAML aliases in {name} stand for over {MOST_ALIASED:,} values."
                raise LimitError("Over a limit", detail, file=name)
        else:
            continue
        anchors[event.anchor] = value, count - before
        stack[-1][1].append(value)
    return next((document for document in stack[0][1] if document is not None), None)


def _plain(text: str) -> Document:
    if found := _NUMBER.fullmatch(text):
        return float(text) if found[1] or found[2] else int(text)
    return _WORDS.get(text.lower(), text)


def _mapping(items: list[Document]) -> dict[str, Document]:
    if any(isinstance(key, dict | list) for key in items[::2]):
        raise ValueError("a key is a list or a mapping, which JSON cannot have")
    found = dict(zip(map(str, items[::2]), items[1::2], strict=True))
    merged = found.pop("<<", [])
    for other in merged if isinstance(merged, list) else [merged]:
        found |= {k: v for k, v in other.items() if k not in found} if type(other) is dict else {}
    return found
