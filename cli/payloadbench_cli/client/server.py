"""The REST API, with retries. Every request that the client makes is safe to repeat."""

import os
import re
import time
from typing import Any, Self
from urllib.parse import urlsplit

import httpx

from payloadbench.errors import InputError, PayloadbenchError
from payloadbench.exports.text import printable

# Seconds before each new attempt: enough in all to outlast a server's restart.
_PAUSES = (0.5, 1, 2, 4, 8, 15, 30)
# A server that has never answered is more likely a wrong address.
_PAUSES_AT_FIRST = _PAUSES[:3]
_PASSING = (429, 502, 503, 504)


class Server:
    def __init__(self, url: str, timeout: float = 3600) -> None:
        self.url = url.strip().rstrip("/").removesuffix("/api/v1")
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise InputError("Invalid server address", f"{url!r} must start with http(s)://.")
        key = os.environ.get("PAYLOADBENCH_API_KEY", "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError(
                "Invalid key", "PAYLOADBENCH_API_KEY holds characters that no key has."
            )
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"X-Requested-With": "payloadbench"}
            | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(120, connect=10),
            # A proxy cannot reach this machine's loopback.
            trust_env=parts.hostname not in ("127.0.0.1", "localhost", "::1"),
        )
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._has_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def check_deadline(self, waiting_for: str) -> None:
        if time.monotonic() > self._deadline:
            raise PayloadbenchError(
                "Timed out",
                f"Waited {self._timeout:g} s (--timeout) for {waiting_for}. It goes on at the "
                "server, if a worker is running.",
            )

    def get(self, path: str, **params: Any) -> httpx.Response:
        given = {name: value for name, value in params.items() if value is not None}
        return self._send("GET", path, params=given)

    def post(self, path: str, **content: Any) -> httpx.Response:
        return self._send("POST", path, **content)

    def _send(self, method: str, path: str, **content: Any) -> httpx.Response:
        attempt = 0
        while True:
            try:
                response = self._http.request(method, path, **content)
            except httpx.TransportError as error:
                failure = PayloadbenchError(
                    "Cannot reach the server",
                    f"{self.url}: {error or type(error).__name__}. Start one with "
                    "`payloadbench up`, or set PAYLOADBENCH_URL.",
                )
            else:
                self._has_answered = True
                if response.is_success and _is_ours(response):
                    return response
                failure = _refusal(response)
                if response.status_code not in _PASSING:
                    raise failure
            pauses = _PAUSES if self._has_answered else _PAUSES_AT_FIRST
            if attempt >= len(pauses) or time.monotonic() > self._deadline:
                raise failure
            time.sleep(pauses[attempt])
            attempt += 1


def run_id(text: str) -> str:
    """From an id, or from the link to a run's page."""
    found = re.fullmatch(r"(?:https?://.*/runs/)?([\w-]+)(?:[/?#].*)?", text.strip(), re.ASCII)
    if not found:
        raise InputError("Not a run", f"{text!r} is neither a run's id nor its link.")
    return found[1]


def _is_ours(response: httpx.Response) -> bool:
    """A proxy's sign-in page, or another site, answers 200 too."""
    headers = response.headers
    return "json" in headers.get("content-type", "") or "content-disposition" in headers


def _refusal(response: httpx.Response) -> PayloadbenchError:
    if "problem+json" not in response.headers.get("content-type", ""):
        moved = response.headers.get("location")
        return PayloadbenchError(
            f"The server answered {response.status_code}",
            f"It redirects to {moved}. Set PAYLOADBENCH_URL to the final address."
            if moved
            else f"{response.url} did not answer as Payloadbench does. Check PAYLOADBENCH_URL.",
        )
    problem = response.json()
    hint = (response.status_code == 401) * (
        " The refused one is in PAYLOADBENCH_API_KEY."
        if "authorization" in response.request.headers
        else " Set PAYLOADBENCH_API_KEY to a project's key."
    )
    if problem["detail"] == problem["title"]:
        hint += f" at {response.url}. Check PAYLOADBENCH_URL."
    return PayloadbenchError(printable(problem["title"]), printable(problem["detail"]) + hint)
