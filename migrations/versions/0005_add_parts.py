"""Let a run be split into parts, which are runs of their own"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    parent = sa.ForeignKey("runs.id", ondelete="CASCADE")
    op.add_column("runs", sa.Column("parent_id", sa.Text(), parent))
    op.add_column("runs", sa.Column("part", sa.JSON()))
    op.add_column("runs", sa.Column("left_out", sa.JSON()))
    where = sa.text("parent_id IS NOT NULL")
    op.create_index("runs_parent_id_idx", "runs", ["parent_id"], postgresql_where=where)
