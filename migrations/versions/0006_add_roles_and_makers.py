"""Give members a role, and name the maker of each key, link and invitation"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    # Until now each member could do everything, as an owner can.
    for table, role in (("members", "owner"), ("account_links", "member")):
        op.add_column(table, sa.Column("role", sa.Text(), nullable=False, server_default=role))
        op.alter_column(table, "role", server_default=None)
    for table in ("api_keys", "shares", "device_links", "account_links"):
        user = sa.ForeignKey(
            "users.id", ondelete="CASCADE" if table == "account_links" else "SET NULL"
        )
        op.add_column(table, sa.Column("maker_id", sa.Text(), user))
        op.add_column(table, sa.Column("made_by", sa.Text()))
        op.create_index(f"{table}_maker_id_idx", table, ["maker_id"])
    op.create_table(
        "compiled_programs",
        sa.Column(
            "run_id", sa.Text(), sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("schema", sa.Text(), primary_key=True, index=True),
        sa.Column("program", sa.Text(), primary_key=True),
        sa.Column("archive_blob", sa.Text(), nullable=False),
    )
