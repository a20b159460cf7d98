"""Writes `build` for JSON whose long arrays travel as base64."""

from payloadbench.errors import UnsupportedError
from payloadbench.model.types import ListOf, MapOf, Nullable, Type
from payloadbench_worker.runtimes.go.structs import Structs
from payloadbench_worker.runtimes.go.syntax import block
from payloadbench_worker.runtimes.routines import Lines, Routines


class BlockBuilder(Routines[Type]):
    """Each function takes a pointer to a plain value, and gives one to its copy."""

    def __init__(self, plain: Structs, wired: Structs) -> None:
        super().__init__(plain.model, "build")
        self._plain = plain
        self._wired = wired
        holders = self.model.leading_to(lambda type_: isinstance(type_, ListOf) and type_.blob)
        if any(plain.type(holder) == "any" for holder in holders):
            raise UnsupportedError(
                "A long array lies among mixed types or keys that no struct's tag can spell."
            )

    def define(self, name: str, type_: Type) -> Lines:
        plain, wired = self._plain.type(type_), self._wired.type(type_)
        absent = block("if value == nil", ["return nil"])
        body = [*absent, f"var built {wired}", *self._fill(type_), "return &built"]
        return block(f"func {name}(value *{plain}) *{wired}", body)

    def _fill(self, type_: Type) -> Lines:
        match type_:
            case ListOf(blob=True):
                return ["built = blocks.Pack(*value)"]
            case ListOf(item) | MapOf(_, item):
                make = f"built = make({self._wired.type(type_)}, len(*value))"
                copy = [f"built[key] = {self._copy(item, 'item')}"]
                return block(
                    "if *value != nil", [make, *block("for key, item := range *value", copy)]
                )
            case Nullable(inner):
                return [f"built = {self._copy(inner, '*value', not self._plain.has_nil(inner))}"]
        record = self.model.record(type_)
        assert record
        return [
            f"built.{name} = {self._copy(f.type, f'value.{name}', self._plain.is_pointer(f))}"
            for name, f in self._plain.fields(record)
        ]

    def _copy(self, type_: Type, place: str, is_pointer: bool = False) -> str:
        if self._plain.type(type_) == self._wired.type(type_):
            return place
        if isinstance(type_, ListOf) and type_.blob:
            return f"blocks.Pack({place})"
        call = self.function(type_)
        return f"{call}({place})" if is_pointer else f"*{call}(&{place})"
