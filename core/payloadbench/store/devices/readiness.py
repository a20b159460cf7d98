"""Whether a run has bytes for a device to measure."""

from payloadbench.run import ACTIVE
from payloadbench.store.errors import BusyError, ConflictError
from payloadbench.store.tables.runs import RunRow


def require_encodable(run: RunRow) -> None:
    """The run has its bytes, or is still working on them."""
    if run.options.get("split"):
        raise ConflictError("The run is split", "Use the run of one of its endpoints.")
    if run.encoder_version is None and run.status not in ACTIVE:
        raise ConflictError(
            "The run has no test data", "It ended before its payloads were encoded."
        )


def require_encoded(run: RunRow) -> None:
    require_encodable(run)
    if run.encoder_version is None:
        raise BusyError("The run is not ready", "Its payloads are still being encoded.", 1)
