"""OpenAPI and JSON Schema. They describe no wire format, so every format's schema is derived."""

from typing import NoReturn

from payloadbench.errors import UnsupportedError
from payloadbench.formats.base import Language
from payloadbench.formats.openapi.reading import read


def _no_wire_format(*_: object) -> NoReturn:
    raise UnsupportedError("OpenAPI and JSON Schema describe no wire format.")


LANGUAGE = Language("openapi", "JSON", (), read, _no_wire_format, _no_wire_format)
