"""From the paths of a capture's calls to routes, such as /orders/{id}."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import unquote

from payloadbench.payloads.exchanges import Exchange

ID = "{id}"
_LONGEST_ROUTE = 160
_PARAMETER = re.compile(r"\{[^/{}]*\}|^:\w+$|^\*$")
# What follows an id within its segment: a file's type, or a custom method as in /jobs/7:cancel.
_TAIL = re.compile(r"(?:\.(?:json|xml|js|css|map|html|png|jpe?g|webp|svg)|:[a-z][A-Za-z]*)*$")
_WORD_WITH_DIGITS = re.compile(
    r"(?i)v\d+(?:\.\d+)*(?:(?:alpha|beta|p)\d*)*|oauth2|s3|ec2|2fa|3ds2?|i18n|l10n|k8s|e2e|b2[bc]"
    r"|(?:sha|base|utf|ipv|md|x|mp|h|top|last)-?\d{1,3}"
)
_ANYWHERE_AN_ID = re.compile(
    r"(?is)[\d\W_]*\d[\d\W_]*|.*[@=%/\s].*|.*\d{3}.*|[a-f-]{16,}|(?=.*\d)[\da-f-]{7,}"
)
_ID_KEY = re.compile(r"(?i)(?:id|slug|name|login|handle|sku|code|key)$")


class Router:
    def __init__(self, calls: Iterable[Exchange], templates: Sequence[str] = ()) -> None:
        """The first template that matches wins over any guess."""
        self._templates = [(template, _segments(template)) for template in templates]
        self._routes: dict[str, str] = {}
        # Words such as "ada" in /users/ada, which a response gives as its own id or name.
        self._names: set[tuple[str, ...]] = set()
        for call in {call.path: call for call in calls if call.response}.values():
            *before, word = ["", *_segments(call.path)]
            if before and before[-1].endswith("s") and _names_itself(call, word):
                self._names.add((before[-1], word))

    def route(self, call: Exchange) -> str:
        if call.path not in self._routes:
            is_grpc = any(body.kind == "grpc" for body in (*call.request, *call.response))
            self._routes[call.path] = call.path if is_grpc else self._route(_segments(call.path))
        route = self._routes[call.path] + (f"#{call.operation}" if call.operation else "")
        return route[:_LONGEST_ROUTE]

    def _route(self, segments: list[str]) -> str:
        for template, wanted in self._templates:
            if len(wanted) == len(segments) and all(map(_matches, wanted, segments)):
                return template
        route = []
        for index, segment in enumerate(segments):
            tail = segment[-40:][found.start() :] if (found := _TAIL.search(segment[-40:])) else ""
            word, before = segment.removesuffix(tail), segments[index - 1] if index else ""
            is_version = before in ("", "api") and index + 1 < len(segments)
            if is_version and re.fullmatch(r"\d(?:\.\d+)*|\d{4}-\d\d(?:-\d\d)?", word):
                route.append(segment)
            else:
                is_id = (before, segment) in self._names or _is_id(word, before)
                route.append(ID + tail if is_id else segment)
        return "/" + "/".join(route)


def most_exact_first(templates: Iterable[str]) -> list[str]:
    """As OpenAPI has it, /users/me goes before /users/{id}."""
    return sorted(templates, key=lambda t: [bool(_PARAMETER.search(s)) for s in _segments(t)])


def _segments(path: str) -> list[str]:
    # What follows a semicolon is as private as a query: it is often a session's id.
    return [unquote(segment.partition(";")[0]) for segment in path.split("/") if segment]


def _matches(wanted: str, segment: str) -> bool:
    first, *rest = _PARAMETER.split(wanted)
    if not rest:
        return wanted == segment
    return segment.startswith(first) and segment.endswith(rest[-1]) and segment != first + rest[-1]


def _is_id(word: str, before: str) -> bool:
    if _WORD_WITH_DIGITS.fullmatch(word):
        return False
    if len(word) >= 64 or _ANYWHERE_AN_ID.fullmatch(word):
        return True
    # After the name of a collection, one digit is enough.
    if before.endswith("s") and re.search(r"\d", word):
        return True
    # A token changes between letters and digits, or between cases, more often than words do.
    turns = len(re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z])", word))
    return turns >= 3 or (len(word) >= 16 and len(re.findall("[A-Z]", word)) * 3 >= len(word))


def _names_itself(call: Exchange, word: str) -> bool:
    body = call.response[0]
    if body.kind != "json" or f'"{word}"'.encode() not in body.data:
        return False
    with suppress(ValueError, AttributeError, RecursionError):
        top = json.loads(body.data)
        records = [top, *(value for value in top.values() if isinstance(value, dict))]
        return any(v == word and _ID_KEY.search(k) for each in records for k, v in each.items())
    return False
