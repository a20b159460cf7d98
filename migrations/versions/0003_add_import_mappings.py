"""Add import mappings"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        "import_mappings",
        sa.Column("project_id", sa.Text(), project, primary_key=True),
        sa.Column("harness", sa.Text(), primary_key=True),
        sa.Column("benchmark", sa.Text(), primary_key=True),
        sa.Column("mapping", sa.JSON(), nullable=False),
    )
