"""Whether a run has bytes for a device to measure."""

from payloadbench.run import ACTIVE
from payloadbench.store.errors import BusyError, ConflictError
from payloadbench.store.tables.runs import RunRow


def require_encoded(run: RunRow) -> None:
    if run.encoder_version is not None:
        return
    if run.status in ACTIVE:
        raise BusyError("The run is not ready", "Its payloads are still being encoded.", 2)
    raise ConflictError("The run has no test data", "It ended before its payloads were encoded.")
