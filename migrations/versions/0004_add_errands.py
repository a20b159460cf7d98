"""Add errands, which take over from the hidden runs that made kits and code"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# One that ended without a result or an error had lost its runtime, and is simply asked for again.
_MOVE = """
INSERT INTO errands
SELECT id, kind, ARRAY[rerun_of], CASE kind WHEN 'code' THEN name ELSE '' END,
    coalesce(
        (SELECT kit FROM device_kits WHERE run_id = id),
        (SELECT json_build_object('file', files_blob) FROM timed_code WHERE run_id = id)
    ),
    error, ARRAY(SELECT blob_id FROM blob_uses WHERE run_id = id), created_at, finished_at,
    expires_at
FROM runs WHERE kind IN ('kit', 'android-kit', 'code');
UPDATE tasks SET run_id = run_ids[1], errand_id = errands.id FROM errands WHERE run_id = errands.id;
DELETE FROM runs WHERE id IN (SELECT id FROM errands);
DELETE FROM errands WHERE result IS NULL AND error IS NULL
    AND NOT EXISTS (SELECT FROM tasks WHERE errand_id = errands.id)
"""


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.create_table(
        "errands",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("run_ids", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("argument", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON()),
        sa.Column("error", sa.JSON()),
        sa.Column("blob_ids", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("created_at", time, server_default=sa.func.now(), nullable=False),
        sa.Column("ended_at", time),
        sa.Column("expires_at", time),
    )
    for column, method in (("run_ids", "gin"), ("blob_ids", "gin"), ("expires_at", "btree")):
        op.create_index(f"errands_{column}_idx", "errands", [column], postgresql_using=method)
    errand = sa.ForeignKey("errands.id", ondelete="CASCADE")
    op.add_column("tasks", sa.Column("errand_id", sa.Text(), errand))
    for statement in _MOVE.split(";"):
        op.execute(statement)
    op.drop_table("device_kits")
