"""Why the store refuses a request."""

from payloadbench.errors import PayloadbenchError


class NotFoundError(PayloadbenchError):
    """Also stands for what exists but is not the caller's to see."""

    def __init__(self, detail: str) -> None:
        super().__init__("Not found", detail)


class ConflictError(PayloadbenchError):
    """The request is sound, but the present state does not allow it."""


class BusyError(PayloadbenchError):
    """The same request may succeed later."""

    def __init__(self, title: str, detail: str, retry_seconds: int) -> None:
        super().__init__(title, detail)
        self.retry_seconds = retry_seconds
