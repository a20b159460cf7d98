"""What applies to every request: a cap on its body, safe headers, a log line and a metric."""

import logging
import time

from prometheus_client import Histogram
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from payloadbench.limits import MIB

log = logging.getLogger("payloadbench_api.requests")

MAX_BODY_BYTES = 4 * MIB

REQUEST_SECONDS = Histogram(
    "payloadbench_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    registry=None,
)

_DEFAULT_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Replies hold users' text. Even if a browser took one for a page, nothing in it would run.
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'",
}


class CapBody:
    """Caps bodies that are read whole. A route that streams sets `request.state.streams_body`."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def capped() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES and not scope.get("state", {}).get("streams_body"):
                raise HTTPException(413, f"This route takes at most {MAX_BODY_BYTES:,} bytes.")
            return message

        await self.app(scope, capped, send)


class Observe:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500

        async def with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self.app(scope, receive, with_headers)
        finally:
            _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # By the route's name, because paths hold the tokens of links.
    route = getattr(scope.get("endpoint"), "__name__", None)
    method = scope["method"] if route and status != 405 else "other"
    REQUEST_SECONDS.labels(method, route or "none", status).observe(seconds)
    facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
    if run_id := scope.get("path_params", {}).get("id"):
        facts["run"] = run_id
    quiet = method == "GET" and (status < 400 or route == "health")
    log.log(logging.DEBUG if quiet else logging.INFO, "Request", extra=facts)
