"""Flags as the settings of payloadbench.toml that they override. Those not given are left out."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from payloadbench.analysis.question import Question
from payloadbench.errors import InputError
from payloadbench.model.read_paths import split_paths
from payloadbench.typed_lists import split_counts, split_list

# A command's parameters, by name. Not every command has them all.
Flags = Mapping[str, Any]
Settings = dict[str, object]
Model = TypeVar("Model", bound=BaseModel)


def run_settings(flags: Flags) -> Settings:
    return _given(
        message=flags.get("message"),
        profile=flags.get("profile"),
        codecs=_split(flags.get("codecs")),
        sweep=split_counts(flags.get("sweep") or "") or None,
        sweep_path=flags.get("sweep_path"),
        payload_path=flags.get("payload_path"),
        maps=_split(flags.get("maps")),
        records=_split(flags.get("records")),
        read_paths=split_paths(flags.get("read_paths") or "") or None,
        split=flags.get("split"),
        **{name: _split(flags.get(name)) for name in ("hosts", "routes", "skip", "time")},
    )


def rule_settings(flags: Flags) -> Settings:
    return _given(
        formats=_split(flags["formats"]),
        compression=flags["compression"],
        max_growth=flags["max_growth"],
        budgets=dict(map(_budget, flags["budget"] or [])) or None,
        allow_missing_baseline=flags.get("allow_missing_baseline") or None,
        max_time_growth=flags.get("max_time_growth"),
        max_memory_growth=flags.get("max_memory_growth"),
        delivery=flags.get("delivery"),
        batch=flags.get("batch"),
        key_bytes=flags.get("key_bytes"),
        registry=flags.get("registry") or None,
        breaking=flags.get("breaking"),
        readers=flags.get("readers"),
    )


def question(flags: Flags) -> Question:
    pairs = (text.partition("=") for text in flags["ask"] or [])
    asked = {name.strip().replace("-", "_"): value.strip() for name, _, value in pairs}
    if unknown := asked.keys() - Question.model_fields.keys():
        known = ", ".join(sorted(Question.model_fields))
        raise InputError(
            "Invalid option", f"--ask knows no {min(unknown)!r}. Choose from: {known}."
        )
    asked |= {name: flags[name] for name in ("travel", "priority", "baseline") if flags[name]}
    for name in asked.keys() & {"travel", "priority"}:
        asked[name] = asked[name].lower().replace("-", "_")
    return validated(Question, asked, "option")


def validated(model: type[Model], settings: object, source: str) -> Model:
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        problems = [
            ": ".join(filter(None, [".".join(map(str, each["loc"])), _plainly(each["msg"])]))
            for each in error.errors()
        ]
        raise InputError(f"Invalid {source}", "\n".join(problems)) from None


def _plainly(message: str) -> str:
    unknown = message == "Extra inputs are not permitted"
    return "There is no such setting" if unknown else message.removeprefix("Value error, ")


def _given(**settings: object) -> Settings:
    return {name: value for name, value in settings.items() if value is not None}


def _split(text: str | None) -> list[str] | None:
    return split_list(text) if text else None


def _budget(text: str) -> tuple[str, int]:
    format_id, _, size = text.partition("=")
    if not size.isdecimal():
        raise InputError("Invalid budget", f"{text!r} should read like protobuf=900, in bytes.")
    return format_id, int(size)
