"""What to run: the files on the command line, or the benchmarks in payloadbench.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from payloadbench.analysis.gate.types import Rules
from payloadbench.errors import InputError
from payloadbench.results import RunOptions
from payloadbench_cli.client.files import is_schema
from payloadbench_cli.client.flags import Settings, validated

CONFIG_NAME = "payloadbench.toml"


class Benchmark(RunOptions):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1)
    # Paths or globs, from the suite's folder. A schema's may be a folder.
    payloads: list[str] = []
    schemas: list[str] = []
    gate: Rules = Rules()

    @model_validator(mode="after")
    def _has_files(self) -> Self:
        if not (self.payloads or self.schemas):
            raise ValueError(f"{self.name} needs payloads or schemas")
        return self


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    project: str | None = None
    base_branch: str | None = None
    gate: Rules = Rules()
    benchmark: list[Benchmark] = []

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        if len({each.name for each in self.benchmark}) < len(self.benchmark):
            raise ValueError("Each benchmark needs its own name: its history is filed under it")
        return self


@dataclass(frozen=True)
class Suite:
    folder: Path
    benchmarks: list[Benchmark]
    project: str | None
    base_branch: str | None
    # The file that lists the benchmarks, unless the command line did.
    listed_in: Path | None


def load(
    files: list[str] | None,
    schemas: list[str] | None,
    path: Path | None,
    name: str | None,
    settings: Settings,
    rules: Settings,
) -> Suite:
    """A flag wins over a benchmark's setting, and that over the file's [gate]."""
    path = path or _nearest_config()
    config = read_config(path) if path else Config()
    if files or schemas:
        folder, listed_in = Path.cwd(), None
        chosen = [_from_files(files or [], schemas or [], name)]
    elif path and config.benchmark:
        listed_in = path.resolve()
        folder, chosen = listed_in.parent, _chosen(config, name)
    else:
        raise InputError("Nothing to run", f"Name some files, or list them in {CONFIG_NAME}.")
    benchmarks = []
    for each in chosen:
        layers = (
            config.gate.model_dump(exclude_unset=True),
            each.gate.model_dump(exclude_unset=True),
        )
        merged = {**each.model_dump(), **settings, "gate": _overlay(*layers, rules)}
        benchmarks.append(validated(Benchmark, merged, "option"))
    return Suite(folder, benchmarks, config.project, config.base_branch, listed_in)


def read_config(path: Path) -> Config:
    try:
        return validated(Config, tomllib.loads(path.read_text("utf-8-sig")), path.name)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"Invalid {path.name}", str(error)) from None


def _nearest_config() -> Path | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / CONFIG_NAME).is_file():
            return folder / CONFIG_NAME
        if (folder / ".git").exists():
            break
    return None


def _from_files(files: list[str], schemas: list[str], name: str | None) -> Benchmark:
    payloads = [file for file in files if not is_schema(Path(file))]
    schemas = [*schemas, *(file for file in files if file not in payloads)]
    name = name or Path((payloads or schemas)[0]).resolve().name
    return Benchmark(name=name, payloads=payloads, schemas=schemas)


def _chosen(config: Config, name: str | None) -> list[Benchmark]:
    chosen = [each for each in config.benchmark if name in (None, each.name)]
    if not chosen:
        names = ", ".join(each.name for each in config.benchmark)
        raise InputError("No such benchmark", f"{CONFIG_NAME} has no {name!r}, only: {names}.")
    return chosen


def _overlay(*layers: Settings) -> Settings:
    """Budgets add up by format, so that setting one never lifts another."""
    merged: Settings = {}
    for layer in layers:
        for key, value in layer.items():
            below = merged.get(key)
            if isinstance(below, dict) and isinstance(value, dict):
                value = {**below, **value}
            merged[key] = value
    return merged
