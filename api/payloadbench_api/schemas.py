"""Shapes that many routes share."""

import unicodedata
from typing import Annotated, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from payloadbench.results import Result
from payloadbench.store.runs import MAX_NAME_LENGTH

Item = TypeVar("Item")


class Page(Result, Generic[Item]):
    items: list[Item]
    next: str | None = Field(
        default=None, description="The `cursor` of the next page, if there is one."
    )


class Body(BaseModel):
    # A misspelt field would otherwise be ignored in silence.
    model_config = ConfigDict(extra="forbid", from_attributes=True)


class FromRow(Result):
    model_config = ConfigDict(from_attributes=True)


def one_line(text: str) -> str:
    """Control characters would break terminals and headers, so they become U+FFFD."""
    return "".join(
        "\ufffd" if unicodedata.category(character) in ("Cc", "Cs") else character
        for character in text
    )


MadeBy = Annotated[
    str | None,
    Field(description="An email address or an API key. Null if unknown, and to a link's holder."),
]

Label = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH),
    AfterValidator(one_line),
]
