"""What the run routes take and give, besides the run itself."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from payloadbench.compression import Compression, level_field
from payloadbench.model.read_paths import split_paths
from payloadbench.results import Environment, Measurement, Profile, Result, RunOptions, Split
from payloadbench.store.reading import RunFilter
from payloadbench.typed_lists import split_counts, split_list
from payloadbench_api.schemas import Body, Label


def _split(value: Any) -> Any:
    return split_list(value) if isinstance(value, str) else value


def _counts(value: Any) -> Any:
    return split_counts(value) if isinstance(value, str) else value


def _field_paths(value: Any) -> Any:
    return split_paths(value) if isinstance(value, str) else value


CodecPattern = Annotated[str, StringConstraints(max_length=100, pattern=r"^[\w*?/.+\[\]!-]+$")]
Codecs = Annotated[list[CodecPattern], Field(max_length=200)]
ItemCount = Annotated[int, Field(ge=1, le=2**31 - 1)]
Name = Annotated[str, StringConstraints(max_length=2000)]
Paths = Annotated[
    list[Name], Field(max_length=100), BeforeValidator(_split, json_schema_input_type=str)
]


Patterns = Annotated[
    list[Annotated[str, StringConstraints(max_length=300)]],
    Field(max_length=400),
    BeforeValidator(_split, json_schema_input_type=str),
]


def _patterns(what: str) -> Any:
    return Field(default_factory=list, description=f"With `split`. Comma-separated: {what}.")


class RunFields(Body):
    """The form's fields, apart from its files."""

    message: Name | None = Field(
        None, description="The root type, short or qualified. Default: the one that fits."
    )
    profile: Profile = Field("standard", description="`size` measures no time or memory.")
    codecs: Annotated[Codecs, BeforeValidator(_split, json_schema_input_type=str)] = Field(
        default_factory=list, description="Comma-separated ids or globs. Default: all."
    )
    sweep: Annotated[list[ItemCount], BeforeValidator(_counts, json_schema_input_type=str)] = Field(
        default_factory=list, description="Comma-separated item counts."
    )
    sweep_path: Name | None = Field(None, description="The list to scale. Default: the largest.")
    payload_path: Name | None = Field(
        None,
        description="The part of each document that is the message, such as `payload.after`. Text "
        "there is read as a payload is. Default: all of it, or what a known envelope holds.",
    )
    maps: Paths = Field(
        default_factory=list, description="Comma-separated paths of objects to infer as maps."
    )
    records: Paths = Field(default_factory=list, description="The same, to infer as records.")
    read_paths: Annotated[
        list[Name], Field(max_length=100), BeforeValidator(_field_paths, json_schema_input_type=str)
    ] = Field(
        default_factory=list,
        description="Comma-separated field paths, as in the breakdown. Adds `decode_read_some`.",
    )
    sent_with: Compression | None = Field(
        None, description="The compression in use today. Default: what a capture recorded."
    )
    split: Split | None = Field(
        None,
        description="`endpoint` makes a run of each endpoint and direction of a capture, and of "
        "each other file. `file` makes a run of each file. Default: one run.",
    )
    hosts: Patterns = _patterns("the hosts to measure. Default: the API's")
    routes: Patterns = _patterns("routes such as `/users/{name}`, which win over guessed ones")
    skip: Patterns = _patterns("globs for the endpoints or files to leave out")
    time: Patterns = _patterns("globs for the endpoints to time. Default: the heaviest three")
    gzip_level: int | None = level_field("gzip", optional=True)
    zstd_level: int | None = level_field("zstd", optional=True)
    brotli_level: int | None = level_field("brotli", optional=True)
    name: Label | None = Field(None, description="Default: the payload's name.")
    project: Label | None = Field(None, description="Its name or id. Default: your first.")
    branch: Label | None = None
    commit: Label | None = None
    preview: bool = Field(
        False, description="Make an unlisted `size` run that expires, to look at its schemas."
    )

    def options(self, base: RunOptions) -> RunOptions:
        """`base`, changed by the fields that were sent."""
        sent = self.model_dump(exclude_unset=True)
        chosen = {name: sent[name] for name in RunOptions.model_fields if name in sent}
        levels = {
            name: usual if sent[f"{name}_level"] is None else sent[f"{name}_level"]
            for name, usual in RunOptions().levels
            if f"{name}_level" in sent
        }
        options = base.model_copy(update=chosen)
        options.levels = base.levels.model_copy(update=levels)
        options.sweep = sorted(set(options.sweep))
        if self.preview:
            options.profile = "size"
        return options


class RerunFields(RunFields):
    drop_schema: list[str] = Field(
        default_factory=list, description="A schema file to leave out, or `*` for all. Repeatable."
    )


class Rename(Body):
    name: Label


class RunQuery(RunFilter):
    project: str | None = Field(None, description="Its name or id.")
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$")
    limit: int = Field(50, ge=1, le=200)


class Timed(Result):
    """What stands behind one codec's figures for one format."""

    codec: str
    format: str
    code: dict[str, str] = Field(
        description="Source by file name. Empty if a share link does not include the structure."
    )
    environments: list[Environment] = Field(description="Their `libraries` give the version.")
    measurements: list[Measurement] = Field(description="With their raw `samples`.")
