"""The one-time links that only someone with access to the database can make."""

from payloadbench.settings import Settings
from payloadbench.store import links
from payloadbench.store.database import connect
from payloadbench_cli.configuration import database_errors, load_settings
from payloadbench_cli.services.servers import reachable_database


def print_first_administrator_link(settings: Settings, base_url: str) -> None:
    with database_errors(), connect(settings).begin() as session:
        path = links.setup_path(session)
    if path:
        print(f"Create the first administrator at {base_url}{path}", flush=True)


def password_reset_link(email: str, base_url: str) -> str:
    settings = load_settings()
    with reachable_database("`payloadbench reset-password`") as url, database_errors():
        database = connect(settings.model_copy(update={"database_url": url}))
        with database.begin() as session:
            return f"{base_url}{links.reset_path(session, email)}"
