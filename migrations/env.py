"""Alembic's entry point. `payloadbench.store.migrate` supplies the connection."""

from typing import Any, Literal

from alembic import context

from payloadbench.store.tables import Base
from payloadbench.store.tables.base import AnyText


def render_item(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """Keep new migrations free of our own code, which will change under them."""
    return "sa.Text()" if kind == "type" and isinstance(item, AnyText) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_item=render_item,
)
with context.begin_transaction():
    context.run_migrations()
