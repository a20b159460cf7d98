"""Bringing a database up to date with Alembic."""

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from payloadbench import locations
from payloadbench.errors import PayloadbenchError
from payloadbench.store.database import open_engine
from payloadbench.store.tables import Base


def migrate(database_url: str) -> None:
    """Several processes may call this at once: they take turns."""
    engine = open_engine(database_url)
    try:
        with engine.begin() as connection:
            connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('migrate'))"))
            # A migration that queued for a busy table would block everything behind it.
            connection.execute(text("SET LOCAL lock_timeout = '10s'"))
            config = alembic_config(connection)
            _refuse_newer(connection, config)
            command.upgrade(config, "head")
    finally:
        engine.dispose()


def drift(database_url: str) -> list[str]:
    """How the tables in code differ from those of a migrated database."""
    engine = open_engine(database_url)
    try:
        with engine.connect() as connection:
            context = MigrationContext.configure(connection)
            return [str(difference) for difference in compare_metadata(context, Base.metadata)]
    finally:
        engine.dispose()


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(locations.migrations()).replace("%", "%%"))
    return config


def _refuse_newer(connection: Connection, config: Config) -> None:
    current = MigrationContext.configure(connection).get_current_revision()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if current is not None and current not in known:
        raise PayloadbenchError(
            "The database is newer than this version",
            f"It is at revision {current}, which this version of Payloadbench does not know. "
            "Upgrade Payloadbench, or restore a backup.",
        )
