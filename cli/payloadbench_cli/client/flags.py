"""Flags as the settings of payloadbench.toml that they override. Those not given are left out."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from payloadbench.errors import InputError

Settings = dict[str, object]
Model = TypeVar("Model", bound=BaseModel)


def run_settings(
    message: str | None,
    profile: str | None = None,
    codecs: str | None = None,
    sweep: str | None = None,
    sweep_path: str | None = None,
) -> Settings:
    return _given(
        message=message,
        profile=profile,
        codecs=_split(codecs),
        sweep=_split(sweep),
        sweep_path=sweep_path,
    )


def rule_settings(
    formats: str | None,
    compression: str | None,
    max_growth: float | None,
    budgets: list[str] | None,
    allow_missing_baseline: bool = False,
    *,
    max_time_growth: float | None = None,
    max_memory_growth: float | None = None,
) -> Settings:
    return _given(
        formats=_split(formats),
        compression=compression,
        max_growth=max_growth,
        budgets=dict(map(_budget, budgets)) if budgets else None,
        allow_missing_baseline=allow_missing_baseline or None,
        max_time_growth=max_time_growth,
        max_memory_growth=max_memory_growth,
    )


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
    return [part.strip() for part in text.split(",") if part.strip()] if text else None


def _budget(text: str) -> tuple[str, int]:
    format_id, _, size = text.partition("=")
    if not size.isdecimal():
        raise InputError("Invalid budget", f"{text!r} should read like protobuf=900, in bytes.")
    return format_id, int(size)
