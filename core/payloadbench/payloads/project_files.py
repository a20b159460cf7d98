"""Files that lie beside samples in a project's folder, and are not messages."""

import re

from payloadbench.formats.openapi.documents import is_spec
from payloadbench.payloads.payload import File

_LOOKED_AT = 1_000_000
_NAMES = re.compile(
    r"(?i)(?:package(?:-lock)?|npm-shrinkwrap|composer|[tj]sconfig(?:\..+)?|deno|biome|renovate"
    r"|\.\w+rc)\.jsonc?|.+\.(?:lock|md|toml)|readme|licen[sc]e|makefile|dockerfile|pom\.xml"
)


def project_file(file: File) -> str | None:
    """What it looks like, as in "package.json looks like <a project's own file>"."""
    if _NAMES.fullmatch(file.name.rpartition("/")[2]):
        return "a project's own file"
    return (
        "a spec, which belongs with the schemas"
        if is_spec(file.name, file.data[:_LOOKED_AT])
        else None
    )
