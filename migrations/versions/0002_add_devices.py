"""Add devices"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _run_id(*, primary_key: bool) -> sa.Column[str]:
    owner = sa.ForeignKey("runs.id", ondelete="CASCADE")
    return sa.Column("run_id", sa.Text(), owner, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    op.create_table(
        "device_links",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        _run_id(primary_key=False),
        sa.Column("pushes_left", sa.Integer(), nullable=False),
        sa.Column(
            "created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False
        ),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("device_links_run_id_idx", "device_links", ["run_id"])
    op.create_table(
        "device_pushes",
        _run_id(primary_key=True),
        sa.Column("push", sa.Text(), primary_key=True),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("environment", sa.Text(), nullable=False),
        sa.Column("measurements", sa.Integer(), nullable=False),
    )
    op.create_table(
        "device_kits",
        _run_id(primary_key=True),
        sa.Column("kit", sa.JSON(), nullable=False),
    )
