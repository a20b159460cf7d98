"""Share links."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.run import Visibility
from payloadbench.store.errors import NotFoundError
from payloadbench.store.family import with_parts
from payloadbench.store.tables.access import NOBODY, Maker
from payloadbench.store.tables.runs import ShareRow
from payloadbench.store.tokens import new_token

PART_MARK = "~"


def create_share(
    session: Session, run_ids: Sequence[str], visibility: Visibility, maker: Maker = NOBODY
) -> ShareRow:
    share = ShareRow(token=new_token(), run_ids=list(run_ids), visibility=visibility)
    share.maker_id, share.made_by = maker
    session.add(share)
    session.flush()
    return share


def get_share(session: Session, token: str) -> ShareRow:
    share = session.get(ShareRow, token.partition(PART_MARK)[0])
    if share is None or not runs_shown(session, share, token):
        raise missing_share()
    return share


def runs_shown(session: Session, share: ShareRow, token: str) -> list[str]:
    """`TOKEN~2` shows only the second run of a comparison, and `TOKEN~ID` a split run's part."""
    if token == share.token:
        return share.run_ids
    last = token.rpartition(PART_MARK)[2]
    placed = [run_id for n, run_id in enumerate(share.run_ids, 1) if last == str(n)]
    return placed or [each for each in session.scalars(with_parts(*share.run_ids)) if each == last]


def missing_share() -> NotFoundError:
    return NotFoundError("This link was revoked, or never existed.")


def shares_showing(session: Session, run_ids: Sequence[str]) -> list[ShareRow]:
    """Every link that shows all these runs, perhaps among others. Newest first."""
    query = select(ShareRow).where(ShareRow.run_ids.contains(list(run_ids)))
    return list(session.scalars(query.order_by(ShareRow.created_at.desc())))
