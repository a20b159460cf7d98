"""Device links. A link's token fetches one run's test data and pushes results to it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.tables.access import NOBODY, Maker
from payloadbench.store.tables.devices import DeviceLinkRow
from payloadbench.store.tokens import digest, new_token

# Tells these tokens from API keys, for us and for secret scanners.
TOKEN_PREFIX = "pbd_"

_LIVE = DeviceLinkRow.expires_at > func.now()


def create_link(
    session: Session, run_id: str, life: timedelta, pushes: int, maker: Maker = NOBODY
) -> tuple[DeviceLinkRow, str]:
    """The link and its token, which is not stored."""
    session.execute(delete(DeviceLinkRow).filter_by(run_id=run_id).where(~_LIVE))
    token = TOKEN_PREFIX + new_token()
    link = DeviceLinkRow(
        digest=digest(token), run_id=run_id, pushes_left=pushes, expires_at=datetime.now(UTC) + life
    )
    link.maker_id, link.made_by = maker
    session.add(link)
    session.flush()
    return link, token


def find_link(session: Session, token: str) -> DeviceLinkRow | None:
    return session.scalar(select(DeviceLinkRow).filter_by(digest=digest(token)).where(_LIVE))


def live_links(session: Session, run_id: str) -> list[DeviceLinkRow]:
    query = select(DeviceLinkRow).filter_by(run_id=run_id).where(_LIVE)
    return list(session.scalars(query.order_by(DeviceLinkRow.created_at.desc())))


def revoke_link(session: Session, run_id: str, link_id: str) -> None:
    removal = delete(DeviceLinkRow).filter_by(run_id=run_id, id=link_id)
    if session.scalar(removal.returning(DeviceLinkRow.id)) is None:
        raise NotFoundError(f"This run has no device link {link_id!r}.")


def spend_push(session: Session, link_id: str) -> None:
    link = session.get(DeviceLinkRow, link_id, with_for_update=True, populate_existing=True)
    if link is None:
        raise NotFoundError("This device link was revoked.")
    if link.pushes_left == 0:
        raise ConflictError(
            "This device link is used up",
            "It has reached its limit of pushes. Ask for a new link.",
        )
    link.pushes_left -= 1
