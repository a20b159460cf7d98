"""Every failure as RFC 9457 `application/problem+json`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from psycopg.errors import ForeignKeyViolation
from sqlalchemy.exc import IntegrityError, InterfaceError, NoResultFound, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm.exc import ObjectDeletedError, StaleDataError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from payloadbench.errors import InputError, LimitError, PayloadbenchError
from payloadbench.results import Result
from payloadbench.store.errors import BusyError, ConflictError, NotFoundError
from payloadbench_api.schemas import one_line

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"


class Problem(Result):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


class UnauthenticatedError(PayloadbenchError):
    """Nobody, or nobody known, is asking."""


class ForbiddenError(PayloadbenchError):
    """The caller may know of the thing, but may not do this."""


class UnavailableError(PayloadbenchError):
    """A part of the service does not answer."""


_STATUSES: dict[type[Exception], int] = {
    UnauthenticatedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    PayloadbenchError: 422,
    BusyError: 429,
    UnavailableError: 503,
}
_OUTAGES = (OperationalError, InterfaceError, PoolTimeoutError)
# For the kinds of Pydantic's errors whose own words would not do.
_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a known field",
    "json_invalid": "is not valid JSON: {error}",
    "model_attributes_type": "must be a JSON object",
    "string_pattern_mismatch": "is not in the expected form",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "float_parsing": "must be a number",
    "bool_parsing": "must be true or false",
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "must be a whole number"),
}
# What reading or changing a row raises once another request has deleted it.
_GONE = (NoResultFound, ObjectDeletedError, StaleDataError)


def answer_with_problems(app: FastAPI) -> None:
    known = (PayloadbenchError, RequestValidationError, HTTPException, ClientDisconnect)
    for kind in (*known, *_GONE, *_OUTAGES, Exception):
        app.add_exception_handler(kind, _handle)
    app.add_exception_handler(IntegrityError, _handle_integrity)


def invalid_fields(errors: Iterable[Mapping[str, Any]]) -> InputError:
    """Pydantic's errors as sentences. Values are left out: one may be a password."""
    sentences = [f"{_subject(error['loc'])} {_fault(error).rstrip('.')}." for error in errors]
    return InputError("The request is not valid", one_line(" ".join(sentences[:5])))


def _subject(place: Sequence[str | int]) -> str:
    if place and place[0] in ("body", "query", "path", "header"):
        place = place[1:]
    if len(place) > 1 and isinstance(place[-1], int):
        return f'Entry {place[-1] + 1} of "{".".join(map(str, place[:-1]))}"'
    named = any(isinstance(step, str) for step in place)
    return f'"{".".join(map(str, place))}"' if named else "The request"


def _fault(error: Mapping[str, Any]) -> str:
    limits = error.get("ctx", {})
    if limits.get("min_length") == 1:
        return "cannot be empty"
    if error["type"] in _FAULTS:
        return _FAULTS[error["type"]].format(**limits)
    should, _, rest = error["msg"].partition(" should ")
    if rest and " " not in should:
        return f"must {rest.partition(' after validation')[0]}"
    return f"is not valid: {error['msg'].removeprefix('Value error, ')}"


async def _handle(request: Request, error: Exception) -> Response:
    problem = _describe(error)
    headers = dict(getattr(error, "headers", None) or {})
    if problem.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if problem.status in (429, 503):
        headers["Retry-After"] = str(getattr(error, "retry_seconds", 2))
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


async def _handle_integrity(request: Request, error: Exception) -> Response:
    """A new row that refers to one which has just been deleted. Any other is our fault."""
    if not isinstance(getattr(error, "orig", None), ForeignKeyViolation):
        raise error
    return await _handle(request, NoResultFound())


def _describe(error: Exception) -> Problem:
    if isinstance(error, RequestValidationError) and isinstance(error.body, bytes):
        error = InputError("The body is not JSON", "Send 'Content-Type: application/json'.")
    elif isinstance(error, RequestValidationError):
        error = invalid_fields(error.errors())
    elif isinstance(error, _GONE):
        error = NotFoundError("It was deleted while the request was being served.")
    elif isinstance(error, _OUTAGES):
        log.warning("The database does not answer", extra={"error": str(error)})
        error = UnavailableError("Unavailable", "The database does not answer. Try again shortly.")

    if isinstance(error, PayloadbenchError):
        status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
        return Problem(title=error.title, status=status, detail=error.detail)
    if isinstance(error, HTTPException):
        title = HTTPStatus(error.status_code).phrase
        return Problem(title=title, status=error.status_code, detail=error.detail)
    if isinstance(error, ClientDisconnect):
        return Problem(title="Incomplete request", status=400, detail="The client disconnected.")
    return Problem(title="Internal error", status=500, detail="The server's log has the cause.")
