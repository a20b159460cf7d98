"""Names for the copy of a schema that a library's own code generator is given."""

import re

from payloadbench.model.names import Namer, pascal_case, snake_case
from payloadbench.model.types import Field, Model, Record


class Names:
    """Classes end in `Dto` and fields in `field`.

    Names never reach the wire. These endings keep them clear of every keyword, and of whatever a
    generator adds beside them, such as `getTagsCount`.
    """

    def __init__(self, model: Model) -> None:
        self._classes: dict[str, str] = {}
        self._fields: dict[tuple[str, str], str] = {}
        classes = Namer(separator="")
        for name, definition in model.reachable().items():
            self._classes[name] = classes.claim(pascal_case(name.rpartition(".")[2])) + "Dto"
            fields = Namer(separator="")
            for field in definition.fields if isinstance(definition, Record) else ():
                self._fields[name, field.name] = fields.claim(_stem(field.name)) + "_field"

    def of(self, definition: str) -> str:
        return self._classes[definition]

    def snake(self, record: Record, field: Field) -> str:
        return self._fields[record.name, field.name]

    def pascal(self, record: Record, field: Field) -> str:
        return "".join(word.capitalize() for word in self.snake(record, field).split("_"))

    def camel(self, record: Record, field: Field) -> str:
        name = self.pascal(record, field)
        return name[0].lower() + name[1:]


def _stem(name: str) -> str:
    """Words of letters and then digits, which every generator capitalises alike."""
    stem = "_".join(re.findall(r"[a-z]+\d*", re.sub(r"_(?=\d)", "", snake_case(name))))
    # Or `getMutableTags`, `isSetTags`, `HasTags` and `NewTags` could each belong to two fields.
    return f"the_{stem}" if stem.startswith(("mutable_", "set_", "has_", "new_")) else stem
