"""People, projects and the secrets that stand for them. Secrets are stored hashed."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, ForeignKey, Identity, Index, Text, func
from sqlalchemy.orm import Mapped, mapped_column

from payloadbench.store.tables.base import Base, Id, Now, owned_by

LinkKind = Literal["setup", "invite", "reset"]
Role = Literal["viewer", "member", "owner"]
# Each may do all that those before it may.
ROLES: tuple[Role, ...] = ("viewer", "member", "owner")


class Maker(NamedTuple):
    """The columns of `Made`. Nobody is named in local mode."""

    maker_id: str | None = None
    made_by: str | None = None


NOBODY = Maker()


class Made:
    """Something that lets its holder in."""

    maker_id: Mapped[str | None] = mapped_column(
        ForeignKey("users.id", ondelete="SET NULL"), index=True
    )
    # An email address or a key's name, which outlasts the account or the key.
    made_by: Mapped[str | None]


class ProjectRow(Base):
    __tablename__ = "projects"

    id: Mapped[Id]
    name: Mapped[str]
    created_at: Mapped[Now]


Index("projects_name_key", func.lower(ProjectRow.name), unique=True)


class UserRow(Base):
    __tablename__ = "users"

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str]
    admin: Mapped[bool]
    created_at: Mapped[Now]


class MemberRow(Base):
    __tablename__ = "members"

    project_id: Mapped[str] = mapped_column(owned_by("projects"), primary_key=True)
    user_id: Mapped[str] = mapped_column(owned_by("users"), primary_key=True, index=True)
    role: Mapped[Role] = mapped_column(Text)
    created_at: Mapped[Now]


class SignInRow(Base):
    __tablename__ = "sign_ins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(owned_by("users"), index=True)
    expires_at: Mapped[datetime]


class KeyRow(Made, Base):
    __tablename__ = "api_keys"

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    project_id: Mapped[str] = mapped_column(owned_by("projects"), index=True)
    name: Mapped[str]
    # The key's first characters, to recognise it by.
    prefix: Mapped[str]
    created_at: Mapped[Now]
    last_used_at: Mapped[datetime | None]


class LinkRow(Made, Base):
    """A one-time link that makes an account or sets its password."""

    __tablename__ = "account_links"

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[LinkKind] = mapped_column(Text)
    # The only address that it works for, if any.
    email: Mapped[str | None]
    admin: Mapped[bool] = mapped_column(default=False)
    project_id: Mapped[str | None] = mapped_column(owned_by("projects"))
    role: Mapped[Role] = mapped_column(Text, default="member")
    maker_id: Mapped[str | None] = mapped_column(owned_by("users"), index=True)
    created_at: Mapped[Now]
    expires_at: Mapped[datetime]


class AttemptRow(Base):
    """A try at a password that has not succeeded."""

    __tablename__ = "password_attempts"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    email: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Now]
