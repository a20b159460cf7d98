"""The column types and naming rules that all tables share."""

import re
from datetime import datetime
from typing import Annotated, Any, ClassVar, TypeAlias

from sqlalchemy import JSON, DateTime, Dialect, ForeignKey, MetaData, Text, TypeDecorator, func
from sqlalchemy.orm import DeclarativeBase, mapped_column

from payloadbench.store.tokens import new_id

JsonObject: TypeAlias = dict[str, Any]
JsonList: TypeAlias = list[Any]

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class AnyText(TypeDecorator[str]):
    """Text that takes any string: what Postgres cannot hold becomes U+FFFD."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        }
    )
    # `json`, unlike `jsonb`, keeps U+0000 and the order of keys.
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: AnyText,
        datetime: DateTime(timezone=True),
        JsonObject: JSON(none_as_null=True),
        JsonList: JSON(none_as_null=True),
    }


def owned_by(table: str) -> ForeignKey:
    """A reference whose row goes when its owner does."""
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
Now = Annotated[datetime, mapped_column(server_default=func.now())]
