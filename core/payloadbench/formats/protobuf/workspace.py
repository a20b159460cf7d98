"""What buf's configuration files say about the .proto files beside them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import join, normpath
from typing import Any

import yaml

from payloadbench.errors import InputError


@dataclass
class Workspace:
    # Folders, each ending in a slash, that imports start from.
    roots: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)

    def includes(self, name: str) -> bool:
        return not name.startswith(tuple(self.excluded))


def is_configuration(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def read_workspace(files: Mapping[str, bytes]) -> Workspace:
    workspace = Workspace()
    for name, content in files.items():
        settings = _parse(name, content)
        folder = name.rpartition("/")[0]
        modules = [module for module in _list(settings, "modules") if isinstance(module, dict)]
        roots = [*_list(settings, "directories"), *(module.get("path") for module in modules)]
        workspace.roots += _folders(folder, roots or ["."])
        for holder in (settings.get("build"), *modules):
            workspace.excluded += filter(None, _folders(folder, _list(holder, "excludes")))
    return workspace


def _parse(name: str, content: bytes) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(content)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "Broken buf configuration",
            f"{name} is not valid YAML: {getattr(error, 'problem', error)}.",
            file=name,
            line=mark.line + 1 if mark else None,
        ) from None
    return settings if isinstance(settings, dict) else {}


def _list(holder: object, key: str) -> list[Any]:
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, list) else []


def _folders(parent: str, paths: list[Any]) -> Iterator[str]:
    for path in paths:
        if isinstance(path, str):
            folder = normpath(join(parent, path))
            yield "" if folder == "." else f"{folder}/"
