"""The Gradle project that measures a run on an Android device."""

from fastapi import APIRouter, Response
from pydantic import Field

from payloadbench.devices.kit import AndroidKit
from payloadbench.results import Result
from payloadbench.store.devices.kits import android_kit, request_android_kit
from payloadbench.store.devices.readiness import require_encodable
from payloadbench.store.errors import ConflictError
from payloadbench.store.runs import get_run
from payloadbench_api.access.rules import OwnedRunId
from payloadbench_api.context import Db
from payloadbench_api.downloads import BINARY_REPLY, blob_download

router = APIRouter(prefix="/runs/{id}/android-kit", tags=["Devices"])


class AndroidKitState(Result):
    kit: AndroidKit | None = Field(description="Null while a worker is making it.")


@router.post("", status_code=202)
def create_android_kit(run_id: OwnedRunId, db: Db) -> AndroidKitState:
    """Has a worker with the JVM runtime make the project, unless there is a recent one."""
    with db.begin() as session:
        require_encodable(get_run(session, run_id, lock=True))
        request_android_kit(session, run_id)
        return AndroidKitState(kit=android_kit(session, run_id))


@router.get("")
def get_android_kit(run_id: OwnedRunId, db: Db) -> AndroidKitState:
    with db.begin() as session:
        return AndroidKitState(kit=android_kit(session, run_id))


@router.get("/download", response_class=Response, responses=BINARY_REPLY)
def download_android_kit(run_id: OwnedRunId, db: Db) -> Response:
    """A zip file. It holds the run's data, and no token."""
    with db.begin() as session:
        kit = android_kit(session, run_id)
    if kit is None:
        raise ConflictError("The project is not ready", "A worker is still making it.")
    return blob_download(db, kit.file, 0, kit.bytes, "payloadbench-android.zip")
