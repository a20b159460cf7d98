"""The errors that a user is meant to read."""


class PayloadbenchError(Exception):
    """A failure with a short `title` and a `detail` that names its cause."""

    def __init__(self, title: str, detail: str) -> None:
        super().__init__(detail)
        self.title = title
        self.detail = detail


class InputError(PayloadbenchError):
    """An upload that cannot be used. `file`, `line` and `column` let an editor point at it."""

    def __init__(
        self,
        title: str,
        detail: str,
        *,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(title, detail)
        self.file = file
        self.line = line
        self.column = column
        # The types that the root could be, when the choice may be the fault.
        self.roots: list[str] = []


class LimitError(InputError):
    """An upload over one of the limits. The detail names the limit and its setting."""


class UnsupportedError(PayloadbenchError):
    """Something one format or codec cannot do. It is skipped, and the run goes on."""

    def __init__(self, reason: str) -> None:
        super().__init__("Not supported", reason)
