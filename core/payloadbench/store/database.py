"""Connecting to Postgres."""

from typing import Any, TypeAlias

import orjson
from sqlalchemy import Engine, create_engine, make_url
from sqlalchemy.orm import Session, sessionmaker

from payloadbench.errors import PayloadbenchError
from payloadbench.settings import Settings

# `with database.begin() as session` is one transaction, and holds a connection only that long.
Database: TypeAlias = sessionmaker[Session]


def connect(settings: Settings) -> Database:
    """Connections are opened when they are first needed."""
    engine = open_engine(settings.database_url, settings.database_connections)
    return sessionmaker(engine, expire_on_commit=False)


def open_engine(database_url: str, connections: int = 1) -> Engine:
    if not database_url:
        raise PayloadbenchError("No database", "Set DATABASE_URL to a PostgreSQL address.")
    return create_engine(
        make_url(database_url).set(drivername="postgresql+psycopg"),
        pool_size=connections,
        max_overflow=0,
        pool_pre_ping=True,
        # Parameters hold users' data, and errors are logged.
        hide_parameters=True,
        # A prepared statement's generic plan can be a hundred times slower for a search.
        connect_args={"connect_timeout": 5, "prepare_threshold": None},
        json_serializer=_to_json,
        json_deserializer=orjson.loads,
    )


def _to_json(value: Any) -> str:
    return orjson.dumps(value).decode()
