"""Sorts a capture's bodies by endpoint and direction, and accounts for those it leaves out."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from payloadbench.payloads.exchanges import Body, Exchange
from payloadbench.payloads.routes import Router
from payloadbench.results import RunOptions
from payloadbench.splitting.naming import is_named
from payloadbench.splitting.types import REASONS, Direction, LeftOut, Part

_KEY = ("host", "method", "route", "direction")
# Fonts, tiles and trackers would fill the list.
_MOST_FOR_A_REASON = 40
_HAS_RESULT = re.compile(rb'"data"\s*:\s*\{|"result"\s*:')
_SOURCE_MAP = re.compile(rb'\s*\{\s*"version"\s*:\s*3\s*,\s*"(?:file|sources|sourceRoot|mappings)"')

# Gives a body as it will be measured, or the reason why it cannot be.
Check = Callable[[Body], Body | str]


@dataclass
class Group:
    part: Part
    bodies: list[Body] = field(default_factory=list)


class Ledger:
    def __init__(self) -> None:
        self._calls: Counter[tuple[Any, ...]] = Counter()

    def add(self, reason: str, part: Part, calls: int = 1) -> None:
        self._calls[reason, *(getattr(part, name) for name in _KEY)] += calls

    def listed(self) -> list[LeftOut]:
        rows: list[LeftOut] = []
        for reason, why in REASONS.items():
            found = [
                LeftOut(reason=reason, why=why, calls=calls, **dict(zip(_KEY, key, strict=True)))
                for (cause, *key), calls in self._calls.most_common()
                if cause == reason
            ]
            rows += found[:_MOST_FOR_A_REASON]
            if rest := sum(row.calls for row in found[_MOST_FOR_A_REASON:]):
                rows.append(LeftOut(reason=reason, why=why, calls=rest))
        return rows


def group(
    calls: Sequence[Exchange], router: Router, options: RunOptions, check: Check, ledger: Ledger
) -> dict[str, Group]:
    """By name, in the order of their first calls."""
    found: dict[tuple[str, str, str, Direction], list[Body]] = defaultdict(list)
    for call in calls:
        part = Part(method=call.method, route=router.route(call), host=call.host)
        reasons = set()
        for direction, body in _bodies(call):
            checked = _unusable(call, body) or check(body)
            if isinstance(checked, str):
                reasons.add(checked)
            elif checked.data:
                found[call.host, call.method, part.route, direction].append(checked)
        for reason in reasons | ({"error"} if _failed(call) else set()):
            ledger.add(reason, part)

    hosts = _hosts(calls, found, options.hosts)
    groups = {}
    for (host, method, route, direction), bodies in found.items():
        part = Part(method=method, route=route, direction=direction, host=host)
        # Without the usual host, a capture of staging pairs with one of production.
        name = f"{method} {'' if [host] == hosts[:1] else host}{route} {direction}"
        if host not in hosts or is_named(name, route, options.skip):
            ledger.add("skipped" if host in hosts else "host", part, len(bodies))
            continue
        ((kind, _),) = Counter(body.kind for body in bodies).most_common(1)
        alike = [body for body in bodies if body.kind == kind]
        if len(alike) < len(bodies):
            ledger.add("format", part, len(bodies) - len(alike))
        part.calls = len(alike)
        groups[name] = Group(part, alike)
    return groups


def _bodies(call: Exchange) -> Iterator[tuple[Direction, Body]]:
    yield from (("request", body) for body in call.request)
    yield from (("response", body) for body in call.response)


def _failed(call: Exchange) -> bool:
    if call.status >= 400 or not call.status:
        return True
    # GraphQL and JSON-RPC fail with status 200.
    data = call.response[0].data if call.operation and call.response else b""
    return b'"error' in data and not _HAS_RESULT.search(data)


def _unusable(call: Exchange, body: Body) -> str | None:
    if _failed(call):
        return "error"
    if call.path.endswith(".map") or _SOURCE_MAP.match(body.data):
        return "source-map"
    if body.kind == "other" or call.path.endswith(("/manifest.json", ".webmanifest")):
        return "not-data"
    return "cached" if call.cached else "unrecorded" if body.kind == "missing" else None


def _hosts(
    calls: Sequence[Exchange],
    found: dict[tuple[str, str, str, Direction], list[Body]],
    patterns: Sequence[str],
) -> list[str]:
    """The API's host first: the one with the most endpoints, and then the most bytes."""
    weights: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for (host, *_), bodies in found.items():
        weights[host][0] += 1
        weights[host][1] += sum(len(body.data) for body in bodies)
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    if patterns:
        return [
            host
            for host in ranked
            if any(fnmatchcase(h, p.lower()) for p in patterns for h in (host, host.split(":")[0]))
        ]
    # A capture that starts with a page says whose site it is.
    page = calls[0] if calls and any(body.kind == "other" for body in calls[0].response) else None
    own = [host for host in ranked if page and _site(host) == _site(page.host)]
    return (own if own and weights[own[0]][0] > 1 else ranked)[:1]


def _site(host: str) -> list[str]:
    return host.split(":")[0].split(".")[-2:]
