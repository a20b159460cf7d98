"""Draft a migration from the changes to the tables.

DATABASE_URL=... python migrations/new.py "Add devices"
"""

import sys

from alembic import command
from alembic.script import ScriptDirectory

from payloadbench.settings import Settings
from payloadbench.store.database import open_engine
from payloadbench.store.migrate import alembic_config, migrate


def main(message: str) -> None:
    database_url = Settings().database_url
    migrate(database_url)
    with open_engine(database_url).begin() as connection:
        config = alembic_config(connection)
        number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
        command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    main(sys.argv[1])
