"""Share links."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.run import Visibility
from payloadbench.store.errors import NotFoundError
from payloadbench.store.tables.runs import ShareRow
from payloadbench.store.tokens import new_token

# A link to a split run, then this and a part's id, shows that part.
PART_MARK = "~"


def create_share(session: Session, run_ids: Sequence[str], visibility: Visibility) -> ShareRow:
    share = ShareRow(token=new_token(), run_ids=list(run_ids), visibility=visibility)
    session.add(share)
    session.flush()
    return share


def get_share(session: Session, token: str) -> ShareRow:
    share = session.get(ShareRow, token.partition(PART_MARK)[0])
    if share is None:
        raise missing_share()
    return share


def missing_share() -> NotFoundError:
    return NotFoundError("This link was revoked, or never existed.")


def shares_showing(session: Session, run_ids: Sequence[str]) -> list[ShareRow]:
    """Every link that shows all these runs, perhaps among others. Newest first."""
    query = select(ShareRow).where(ShareRow.run_ids.contains(list(run_ids)))
    return list(session.scalars(query.order_by(ShareRow.created_at.desc())))
