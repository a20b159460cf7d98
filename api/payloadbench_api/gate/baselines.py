"""Finding a branch's baseline, and saying which it is."""

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session

from payloadbench.analysis.gate.types import DIRTY
from payloadbench.run import ACTIVE
from payloadbench.store.tables.runs import RunRow


def branch_baseline(
    session: Session, head: RunRow, branch: str, merge_base: str | None
) -> tuple[RunRow | None, str]:
    """The run at the merge base, even one that is still going, or else the latest finished."""
    series = (
        select(RunRow)
        .filter_by(kind="listed", project_id=head.project_id, name=head.name, branch=branch)
        .where(RunRow.id != head.id)
        .order_by(RunRow.created_at.desc())
    )
    if merge_base:
        usable = RunRow.status.in_(("done", *ACTIVE))
        if run := _first(session, series.where(RunRow.commit == merge_base, usable)):
            return run, f"The baseline is {describe(run)}, the merge base."
    committed = or_(RunRow.commit.is_(None), ~RunRow.commit.endswith(DIRTY))
    if run := _first(session, series.where(RunRow.status == "done", committed)):
        why = (
            f"none is at the merge base {merge_base[:8]}"
            if merge_base
            else "no merge base was given"
        )
        return run, f"The baseline is {describe(run)}, the branch's latest: {why}."
    return None, (
        f"No baseline: {branch} has no finished run named {head.name!r} in this project. "
        f"Submit one from {branch} first."
    )


def describe(run: RunRow) -> str:
    branch = f" on {run.branch}" if run.branch else ""
    commit = f" at {run.commit[:8]}" if run.commit else ""
    return f"run {run.id}{branch}{commit}"


def _first(session: Session, query: Select[RunRow]) -> RunRow | None:
    return session.scalar(query.limit(1))
