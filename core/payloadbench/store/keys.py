"""API keys, each for one project."""

from datetime import timedelta

from sqlalchemy import delete, func, or_, select, update
from sqlalchemy.orm import Session

from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.access import NOBODY, KeyRow, Maker
from payloadbench.store.tokens import digest, new_token


def create_key(
    session: Session, project_id: str, name: str, maker: Maker = NOBODY
) -> tuple[KeyRow, str]:
    """The row, and the key itself, which cannot be had again."""
    secret = f"pbk_{new_token()}"
    key = KeyRow(project_id=project_id, name=name, digest=digest(secret), prefix=secret[:8])
    key.maker_id, key.made_by = maker
    session.add(key)
    session.flush()
    return key, secret


def use_key(session: Session, secret: str) -> KeyRow | None:
    key = session.scalar(select(KeyRow).filter_by(digest=digest(secret)))
    if key is not None:
        # At most once a minute, so that reading does not mean writing.
        stale = KeyRow.last_used_at < func.now() - timedelta(minutes=1)
        used = update(KeyRow).where(KeyRow.id == key.id, or_(KeyRow.last_used_at.is_(None), stale))
        session.connection().execute(used.values(last_used_at=func.now()))
    return key


def keys_of(session: Session, project_id: str) -> list[KeyRow]:
    query = select(KeyRow).filter_by(project_id=project_id).order_by(KeyRow.created_at)
    return list(session.scalars(query))


def revoke_key(session: Session, project_id: str, key_id: str) -> None:
    revoked = delete(KeyRow).filter_by(project_id=project_id, id=key_id).returning(KeyRow.id)
    if session.scalar(revoked) is None:
        raise NotFoundError("The project has no such key.")
