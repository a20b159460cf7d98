"""Runs as the reader may see them, whether a member or the holder of a share link.

A route that takes `ViewedRun` or `ViewedComparison` is written once and served under both
prefixes (see `routers`). It gets only what is already redacted.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Query, Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from payloadbench.delivery.types import Deliveries, DeliveryOptions, Way
from payloadbench.errors import InputError
from payloadbench.evolution.types import Compatibility
from payloadbench.limits import Limits
from payloadbench.redaction import Redactor
from payloadbench.run import Breakdown, Run, SchemaFiles, Together, Visibility
from payloadbench.store import encodings
from payloadbench.store.advice import delivered_advice_of, tuned_deliveries_of
from payloadbench.store.compatibility import compatibility_of, fingerprints
from payloadbench.store.database import Database
from payloadbench.store.deliveries import deliveries_of
from payloadbench.store.errors import ConflictError, NotFoundError
from payloadbench.store.family import with_parts
from payloadbench.store.reading import load_run
from payloadbench.store.runs import get_run
from payloadbench.store.shares import runs_shown
from payloadbench.store.tables.runs import RunRow, ShareRow
from payloadbench.store.together import latest_together
from payloadbench.tuning.types import AdviceList, Sending
from payloadbench_api.access.callers import Caller
from payloadbench_api.access.rules import MAX_COMPARED_RUNS, RunId, RunIds, SharedLink
from payloadbench_api.access.site import CurrentSite, Site
from payloadbench_api.context import Config, Db
from payloadbench_api.problems import ForbiddenError


@dataclass(frozen=True)
class RunView:
    id: str
    db: Database
    site: Site
    redactor: Redactor
    # The share link's address, when it is read through one.
    shared_url: str | None = None

    @property
    def visibility(self) -> Visibility:
        return self.redactor.visibility

    def run(self, *, samples: bool = True) -> Run:
        with self.db.begin() as session:
            row = get_run(session, self.id)
            run = load_run(session, self.id, self.site.url, samples=samples)
        run.url = self.shared_url or run.url
        if row.part and not row.named:
            run.name = self.redactor.payload(row.part["name"])
        return self.redactor.run(run, named=row.named or bool(row.part))

    def breakdowns(self) -> list[Breakdown]:
        """Empty unless the structure is visible."""
        with self.db.begin() as session:
            return encodings.breakdowns(session, self.id) if self.redactor.shows_structure else []

    def schemas(self) -> dict[str, SchemaFiles]:
        """By format. Empty unless the structure is visible."""
        with self.db.begin() as session:
            return encodings.schema_files(session, self.id) if self.redactor.shows_structure else {}

    def uploaded_formats(self) -> frozenset[str]:
        with self.db.begin() as session:
            return frozenset(fingerprints(session, [self.id])[self.id])

    def deliveries(self, options: DeliveryOptions | None = None) -> Deliveries | None:
        """None while a worker is working them out. Raises `ConflictError` if it could not."""
        with self.db.begin() as session:
            found = deliveries_of(session, self.id, options or DeliveryOptions())
        return self.redactor.deliveries(found) if found else None

    def advice(self, sending: Sending | None = None) -> AdviceList | None:
        """None while a worker is working it out. Raises `ConflictError` if it could not."""
        with self._errand() as session:
            found = delivered_advice_of(session, self.id, sending or Sending())
        return self.redactor.advice(found) if found else None

    def tuned_sizes(
        self, options: DeliveryOptions | None = None
    ) -> dict[tuple[str, int | None, str, Way], float] | None:
        """Bytes a message with all advice taken, by payload, sweep point, format and way."""
        with self._errand() as session:
            found = tuned_deliveries_of(session, self.id, options or DeliveryOptions())
        if found is None:
            return None
        rows = self.redactor.deliveries(found).items
        return {(r.payload, r.items, r.format, r.way): r.bytes_per_message for r in rows}

    @contextmanager
    def _errand(self) -> Iterator[Session]:
        """These read the upload again, so the reason for a failure may quote it."""
        try:
            with self.db.begin() as session:
                yield session
        except ConflictError as error:
            if self.visibility == "data":
                raise
            raise ConflictError(error.title, "This link does not show the reason.") from None

    def require(self, needed: Visibility) -> None:
        if self.visibility not in (needed, "data"):
            raise ForbiddenError(
                "The link does not include this",
                f"Ask its owner for a link that includes the {needed}.",
            )


@dataclass(frozen=True)
class ComparisonView:
    views: list[RunView]
    limits: Limits = field(default_factory=Limits)
    pairs: Sequence[str] = ()

    def compatibilities(self) -> list[Compatibility | None]:
        """Of each later run with the first."""
        base, *heads = self.views
        found = []
        for head in heads:
            with base.db.begin() as session:
                each = compatibility_of(session, base.id, head.id, self.limits)
            found.append(base.redactor.compatibility(each) if each else None)
        return found

    def together(self) -> Together | None:
        first = self.views[0]
        with first.db.begin() as session:
            together = latest_together(session, [view.id for view in self.views])
        return first.redactor.together(together) if together else None


def member_view(run_id: str, db: Database, site: Site) -> RunView:
    """For a run that the caller is already known to reach."""
    return RunView(run_id, db, site, Redactor("data"))


def open_comparison(
    run_ids: Sequence[str], caller: Caller, db: Database, site: Site
) -> ComparisonView:
    with db.begin() as session:
        caller.check_runs(session, run_ids)
    return ComparisonView([member_view(run_id, db, site) for run_id in run_ids])


async def open_run(request: Request, run_id: RunId, db: Db, site: CurrentSite) -> None:
    request.state.views = [member_view(run_id, db, site)]


async def open_runs(request: Request, run_ids: RunIds, db: Db, site: CurrentSite) -> None:
    request.state.views = [member_view(run_id, db, site) for run_id in run_ids]


def redactor_of(session: Session, share: ShareRow) -> Redactor:
    query = select(RunRow.payloads, RunRow.part).order_by(RunRow.number)
    rows = session.execute(query.where(RunRow.id.in_(with_parts(*share.run_ids))))
    names = [info["name"] for payloads, part in rows for info in ([part] if part else payloads)]
    return Redactor(share.visibility, names)


def open_share(request: Request, token: str, share: SharedLink, db: Db, site: CurrentSite) -> None:
    with db.begin() as session:
        redactor, url = redactor_of(session, share), shared_url(site, token)
        run_ids = runs_shown(session, share, token)
    request.state.views = [RunView(run_id, db, site, redactor, url) for run_id in run_ids]


def shared_url(site: Site, token: str) -> str:
    return f"{site.url}/shared/{token}"


async def _viewed_run(request: Request) -> RunView:
    """A link to a comparison shows its first run here."""
    view: RunView = request.state.views[0]
    return view


Pairs = Annotated[
    list[str] | None,
    Query(
        max_length=200,
        description="`BASE=HEAD` sets one payload against another, if neither has a namesake.",
    ),
]


async def _viewed_comparison(
    request: Request, settings: Config, pair: Pairs = None
) -> ComparisonView:
    # FastAPI skips `open_runs` when its parameters are wrong, and goes on to here.
    if not hasattr(request.state, "views"):
        raise InputError(
            "The request is not valid", f"Name 2 to {MAX_COMPARED_RUNS} runs, as ?run=A&run=B."
        )
    if len(request.state.views) < 2:
        raise NotFoundError("This link shows one run, not a comparison.")
    return ComparisonView(request.state.views, settings.limits, pair or ())


ViewedRun = Annotated[RunView, Depends(_viewed_run)]
ViewedComparison = Annotated[ComparisonView, Depends(_viewed_comparison)]
