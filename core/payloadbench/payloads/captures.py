"""Takes the response bodies out of HAR files and `curl -i` output."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from payloadbench.errors import InputError, LimitError
from payloadbench.formats.allowance import Allowance
from payloadbench.model.documents import levels
from payloadbench.payloads.exchanges import GUARD, STARTS_AS_HAR, Body, compressor_of, exchanges
from payloadbench.payloads.payload import File, Payload, merged
from payloadbench.payloads.responses import STATUS_LINE, responses
from payloadbench.payloads.routes import Router
from payloadbench.results import FORMAT_LABELS

_MEDIA_TYPES = {"events": "text/event-stream"}
_SOCKETS = "WebSocket capture"


def starts_as_capture(start: str) -> bool:
    """Even one that is too damaged to read."""
    is_har = STARTS_AS_HAR.match(start) and re.search(r'"(?:entries|creator|pages)"', start)
    return bool(is_har or STATUS_LINE.match(start.lstrip()))


def curl(file: File) -> list[File]:
    if not STATUS_LINE.match(file.start):
        return [file]
    bodies = []
    for body, coding in responses(file):
        data = GUARD.sub("", body.data.decode()).encode() if body.line else body.data
        bodies.append(replace(body, data=data, compression=compressor_of(coding)))
    return [replace(file, capture="HTTP capture", bodies=bodies)]


def har(file: File) -> list[File]:
    if (calls := exchanges(file)) is None:
        return [file]
    answers = [body for c in calls if c.method != "WS" for body in c.response or [Body("missing")]]
    frames = [body for call in calls if call.method == "WS" for body in call.response]
    bodies = [
        File(
            file.name,
            body.data,
            file.limits,
            media_type=_MEDIA_TYPES.get(body.kind, f"application/{body.kind}"),
            compression=body.compression,
        )
        for body in max(answers, frames, key=_weight)
    ]
    router = Router(calls)
    sent = [call for call in calls if any(body.data for body in (*call.request, *call.response))]
    endpoints = len({(call.host, call.method, router.route(call)) for call in sent})
    kind = _SOCKETS if _weight(frames) > _weight(answers) else "HAR capture"
    return [replace(file, capture=kind, bodies=bodies, endpoints=endpoints)]


def _weight(bodies: list[Body]) -> int:
    return sum(len(body.data) for body in bodies)


def read_bodies(file: File, read: Callable[[File], Payload]) -> Payload:
    """Of bodies in several formats, those of the one that has the most bytes."""
    parts: dict[str | None, list[Payload]] = defaultdict(list)
    carried: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    spend, failure = Allowance(file.name, file.limits).spend, None
    for body in file.bodies:
        try:
            part = read(replace(body, has_schema=file.has_schema, has_decimals=file.has_decimals))
        except InputError as error:
            if body.line or isinstance(error, LimitError):
                raise
            failure = failure or (error if body.data and body.named != "json" else None)
            continue
        spend(sum(map(len, levels(part.documents))), 0)
        parts[part.format].append(part)
        carried[part.format][body.compression or part.compression] += len(body.data)
    if not parts:
        detail = (
            f"{file.name} is a capture of HTTP traffic, but no response in it has a body that can "
            f"be measured. {failure.detail if failure else 'Save the capture with its content.'}"
        )
        raise InputError("No messages in the capture", detail, file=file.name)
    format_ = max(parts, key=lambda each: carried[each].total())
    payload, left_out = merged(file, parts[format_]), len(file.bodies) - len(parts[format_])
    payload.kind, payload.lines = file.capture, []
    ((payload.compression, _),) = carried[format_].most_common(1)
    label, count = FORMAT_LABELS[format_ or "json"], len(payload.documents)
    what, rest = "response bodies", "Responses without one"
    if file.capture == _SOCKETS:
        what, rest = "messages from WebSockets' servers", "Their other messages"
    note = f"{file.name} is a capture: its {label} {what} were measured ({count:,})."
    note += f" {rest} were left out ({left_out:,})." * bool(left_out)
    payload.notes = [note, *(n for n in payload.notes if "several messages" not in n)]
    if file.endpoints > 1:
        payload.notes.append(
            f"{file.name} has {file.endpoints:,} endpoints, which were measured as one type of "
            "message, with errors and without requests. Split it (`split=endpoint`) to judge each."
        )
    return payload
