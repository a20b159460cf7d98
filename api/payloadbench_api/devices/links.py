"""Making, listing and revoking device links."""

from datetime import datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import Field

from payloadbench.store.devices import kits, links
from payloadbench.store.devices.readiness import require_encodable
from payloadbench.store.runs import get_run
from payloadbench_api.access.rules import OwnedRunId, Person
from payloadbench_api.access.site import CurrentSite
from payloadbench_api.context import Config, Db
from payloadbench_api.devices.rules import HeldLink
from payloadbench_api.schemas import Body, FromRow, MadeBy, Page

router = APIRouter(tags=["Devices"])


class NewDeviceLink(Body):
    hours: float = Field(default=24, gt=0, le=30 * 24, description="How long it works.")


class DeviceLink(FromRow):
    id: str
    run_id: str
    pushes_left: int
    created_at: datetime
    expires_at: datetime
    made_by: MadeBy = None


class IssuedDeviceLink(DeviceLink):
    url: str = Field(description="A page that measures the browser that opens it.")
    token: str = Field(description="Shown only now. Send it as a Bearer.")
    local_only: bool = Field(description="The link works only on this computer.")


@router.post("/runs/{id}/device-links", status_code=201)
def create_device_link(
    run_id: OwnedRunId,
    caller: Person,
    db: Db,
    site: CurrentSite,
    settings: Config,
    body: NewDeviceLink | None = None,
) -> IssuedDeviceLink:
    """Its holder can read the run's payloads and schemas, and add results."""
    life = timedelta(hours=(body or NewDeviceLink()).hours)
    with db.begin() as session:
        require_encodable(get_run(session, run_id, lock=True))
        link, token = links.create_link(
            session, run_id, life, settings.device_link_pushes, caller.maker
        )
        kits.request_kit(session, run_id, link.expires_at)
        return IssuedDeviceLink(
            **DeviceLink.model_validate(link).model_dump(),
            # Browsers do not send a fragment, which keeps the token out of logs.
            url=f"{site.url}/device#{token}",
            token=token,
            local_only=site.reachable_only_here,
        )


@router.get("/runs/{id}/device-links")
def list_device_links(run_id: OwnedRunId, db: Db) -> Page[DeviceLink]:
    """Those that have not expired, newest first."""
    with db.begin() as session:
        return Page(items=list(map(DeviceLink.model_validate, links.live_links(session, run_id))))


@router.delete("/runs/{id}/device-links/{link}", status_code=204)
def revoke_device_link(
    run_id: OwnedRunId, link_id: Annotated[str, Path(alias="link")], db: Db
) -> None:
    """Results that came through it stay."""
    with db.begin() as session:
        links.revoke_link(session, run_id, link_id)


@router.get("/device-link")
def get_device_link(link: HeldLink) -> DeviceLink:
    """Which run a token is for, and how much longer it works."""
    return DeviceLink.model_validate(link).model_copy(update={"made_by": None})
