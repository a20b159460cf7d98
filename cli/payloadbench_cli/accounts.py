"""What only someone with access to the database can do: one-time links, and any role."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from payloadbench.settings import Settings
from payloadbench.store import accounts, links, projects
from payloadbench.store.database import connect
from payloadbench.store.tables.access import Role
from payloadbench_cli.configuration import database_errors, load_settings
from payloadbench_cli.services.servers import reachable_database


def print_first_administrator_link(settings: Settings, base_url: str) -> None:
    with database_errors(), connect(settings).begin() as session:
        path = links.setup_path(session)
    if path:
        print(f"Create the first administrator at {base_url}{path}", flush=True)


def password_reset_link(email: str, base_url: str) -> str:
    with _session("reset-password") as session:
        return f"{base_url}{links.reset_path(session, email)}"


def give_role(email: str, project: str, role: Role) -> None:
    with _session("set-role") as session:
        user = accounts.user_by_email(session, email.strip().lower())
        found = projects.find_project(session, project)
        if found is None:
            raise projects.missing_project(project)
        projects.add_member(session, found.id, user.id, role)
        projects.set_role(session, found.id, user.id, role)


@contextmanager
def _session(command: str) -> Iterator[Session]:
    settings = load_settings()
    with reachable_database(f"`payloadbench {command}`") as url, database_errors():
        database = connect(settings.model_copy(update={"database_url": url}))
        with database.begin() as session:
            yield session
