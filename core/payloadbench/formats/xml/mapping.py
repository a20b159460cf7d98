"""How a document is written as XML.

Every value is one element, and the root is <payload>. A field's element is named by its key. A
map's entries, and fields whose keys are not XML names, are <entry key="...">. A list's items are
<item>. Null is nil="true". Text has no types, so the reader knows them from the Model, as an
application would; where a place holds several kinds of value, `type` says which.
"""

import re

from payloadbench.model.types import Field

ROOT = "payload"
ITEM = "item"
ENTRY = "entry"

# Names that every edition of XML 1.0 allows, and so every parser.
_LETTERS = "A-Za-z_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff\u0410-\u044f\u3041-\u3094\u4e00-\u9fa5"
_NAME = re.compile(f"(?![Xx][Mm][Ll])[{_LETTERS}][{_LETTERS}0-9.-]{{0,999}}")


def element_name(key: str) -> str | None:
    """None for a key that must go in an attribute."""
    return key if _NAME.fullmatch(key) else None


def type_label(branch: Field) -> str:
    return branch.name.removesuffix("_value")
