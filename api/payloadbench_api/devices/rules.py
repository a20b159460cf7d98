"""Who may fetch a run's test data and push results to it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from payloadbench.store.devices import links
from payloadbench.store.runs import missing_run
from payloadbench.store.tables.devices import DeviceLinkRow
from payloadbench_api.access.callers import MaybeCaller, role_for
from payloadbench_api.access.rules import rule
from payloadbench_api.context import Db
from payloadbench_api.problems import UnauthenticatedError

_bearer = HTTPBearer(scheme_name="device", description="A device link's token.", auto_error=False)


@dataclass(frozen=True)
class Measurer:
    run_id: str
    # None for a member or an API key.
    link_id: str | None = None


def _sent_link(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)], db: Db
) -> DeviceLinkRow | None:
    if bearer is None or not bearer.credentials.startswith(links.TOKEN_PREFIX):
        return None
    with db.begin() as session:
        link = links.find_link(session, bearer.credentials)
    # Also in local mode, where any request may do anything, so that revoking shows its effect.
    if link is None:
        raise UnauthenticatedError(
            "This device link no longer works", "It has expired or was revoked. Ask for a new one."
        )
    return link


SentLink = Annotated[DeviceLinkRow | None, Depends(_sent_link)]


@rule("device-link")
async def _device_link(link: SentLink) -> DeviceLinkRow:
    """Whoever holds a device link, with its token as a Bearer."""
    if link is None:
        raise UnauthenticatedError(
            "A device link is required", "Send its token as 'Authorization: Bearer'."
        )
    return link


HeldLink = Annotated[DeviceLinkRow, Depends(_device_link)]


@rule("run-measurer")
def _run_measurer(
    request: Request,
    run_id: Annotated[str, Path(alias="id")],
    link: SentLink,
    caller: MaybeCaller,
    db: Db,
) -> Measurer:
    """A device link to the run, anyone in its project, or an API key. A viewer may only GET."""
    if link is not None:
        if link.run_id != run_id:
            raise missing_run(run_id)
        return Measurer(run_id, link.id)
    if caller is None:
        raise UnauthenticatedError(
            "Sign-in is required",
            "Send a device link's token or an API key as 'Authorization: Bearer'.",
        )
    with db.begin() as session:
        caller.check_runs(session, [run_id], role_for(request))
    return Measurer(run_id)


RunMeasurer = Annotated[Measurer, Depends(_run_measurer)]
