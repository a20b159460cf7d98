"""What the process holds, as dependencies. They are async only to spare a thread each."""

from typing import Annotated

from celery import Celery
from fastapi import Depends, Request

from payloadbench.settings import Settings
from payloadbench.store.database import Database

PREFIX = "/api/v1"


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _broker(request: Request) -> Celery:
    return request.app.state.broker


Config = Annotated[Settings, Depends(_settings)]
# Open a transaction inside the route, not in a dependency: a request that held a connection
# while it waited for a thread would deadlock with threads that wait for a connection.
Db = Annotated[Database, Depends(_database)]
Broker = Annotated[Celery, Depends(_broker)]
