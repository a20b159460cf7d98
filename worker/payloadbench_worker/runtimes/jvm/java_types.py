"""The Java type in which a library's classes hold each type of a Model."""

from payloadbench.model.types import ListOf, MapOf, Model, Nullable, Scalar, Type
from payloadbench_worker.runtimes.jvm.syntax import Names

_BOXES = {
    "null": "Void",
    "bool": "Boolean",
    "int8": "Byte",
    "int16": "Short",
    "int32": "Integer",
    "uint32": "Integer",
    "int64": "Long",
    "uint64": "Long",
    "float32": "Float",
    "float64": "Double",
    "string": "String",
}
PRIMITIVES = {
    "Boolean": "boolean",
    "Byte": "byte",
    "Short": "short",
    "Integer": "int",
    "Long": "long",
    "Float": "float",
    "Double": "double",
}


class JavaTypes:
    def __init__(self, model: Model, bytes_class: str = "byte[]") -> None:
        self.model = model
        self.names = Names(model)
        self._bytes_class = bytes_class

    def of(self, type_: Type) -> str:
        """Boxed, where that makes a difference."""
        match type_:
            case Scalar(kind):
                return self._bytes_class if kind == "bytes" else _BOXES[kind]
            case Nullable(inner):
                return self.of(inner)
            case ListOf(item):
                return f"{'Set' if type_.unique else 'List'}<{self.of(item)}>"
            case MapOf(key, value):
                return f"Map<{self.of(key)}, {self.of(value)}>"
        return self.names.of(type_.name)

    def erased(self, type_: Type) -> str:
        return self.of(type_).partition("<")[0]
