"""Reading the settings, with errors that name the variable at fault."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError

from payloadbench.errors import PayloadbenchError
from payloadbench.settings import Settings


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (
            f"PAYLOADBENCH_{str(fault['loc'][-1]).upper()}: {fault['msg']}"
            for fault in error.errors()
        )
        raise PayloadbenchError("A setting is not valid", "\n".join(faults)) from error


def require_urls(**urls: str) -> None:
    if missing := [name for name, url in urls.items() if not url]:
        raise PayloadbenchError(
            f"Set {' and '.join(missing)}",
            "A single role connects to servers that are already running. "
            "`payloadbench up` starts everything, with servers of its own.",
        )


@contextmanager
def database_errors() -> Iterator[None]:
    """Report a database that cannot be used in a line, not a traceback."""
    try:
        yield
    except ArgumentError as error:
        detail = "It should read like postgresql://user:password@host:5432/database."
        raise PayloadbenchError("DATABASE_URL is not an address", detail) from error
    except (DBAPIError, psycopg.Error) as error:
        cause = getattr(error, "orig", error)
        if isinstance(cause, psycopg.errors.UndefinedTable):
            cause = "It lacks tables that this version needs. Run `payloadbench migrate`."
        raise PayloadbenchError("Cannot use the database", str(cause).strip()) from error
