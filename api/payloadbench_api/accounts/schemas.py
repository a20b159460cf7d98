"""What the account routes take and give."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from payloadbench.results import Result
from payloadbench.store.tables.access import LinkKind, Role
from payloadbench_api.schemas import Body, FromRow, Label, MadeBy

# Only a name to sign in with: no mail is ever sent.
Email = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        to_lower=True,
        max_length=254,
        pattern=r"^[^@\s\x00-\x1f]+@[^@\s\x00-\x1f]+$",
    ),
]
Password = Annotated[str, StringConstraints(max_length=1000)]
NewPassword = Annotated[str, StringConstraints(min_length=10, max_length=1000)]


class User(FromRow):
    id: str
    email: str
    name: str
    admin: bool
    created_at: datetime


class SessionInfo(Result):
    mode: Literal["local", "server"]
    user: User | None
    needs_setup: bool = Field(description="No account exists: use the link printed at start-up.")


class SignIn(Body):
    email: Email
    password: Password


class NewAccount(Body):
    token: str = Field(description="From a set-up or invitation link.")
    email: Email
    name: Label
    password: NewPassword


class Acceptance(Body):
    token: str = Field(description="From an invitation link.")


class PasswordReset(Body):
    token: str
    password: NewPassword


class PasswordChange(Body):
    current: Password
    password: NewPassword


class AccountLink(FromRow):
    kind: LinkKind
    email: str | None


class UserChange(Body):
    admin: bool


class NewInvitation(Body):
    email: Email | None = Field(None, description="Makes the link work for this address only.")
    project: Label | None = Field(None, description="One that you own, for the newcomer to join.")
    role: Role = Field("member", description="In that project.")
    admin: bool = False


class Invitation(FromRow):
    id: str
    email: str | None
    project_id: str | None
    role: Role
    made_by: MadeBy
    admin: bool
    expires_at: datetime
    url: str | None = Field(None, description="Given only when the invitation is made.")
