"""One .avdl file, as the JSON protocol that `avro-tools idl` would make of it.

Python has no maintained parser for Avro IDL. Names and types are checked later, as JSON's are.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from payloadbench.errors import InputError
from payloadbench.formats.avro.nodes import INNER, PRIMITIVES, Node
from payloadbench.formats.avro.source import TITLE, Path, Source
from payloadbench.formats.sources import line_at

Item = TypeVar("Item")

_TOKEN = re.compile(
    r"""(?P<skip> \s+ | //[^\n]* | /\*.*?\*/ | \x1a.* )
    | (?P<string> "(?:[^"\\]|\\.)*+" )
    | (?P<number> [-+]? (?: 0[xX][0-9a-fA-F]{1,32} | (?:NaN|Infinity)\b
        | (?:\d{1,400}(?:\.\d{0,400})? | \.\d{1,400}) (?:[eE][-+]?\d{1,9})? ) ) [lLfFdD]?
    | (?P<name> `?\w+`? (?:[.-]`?\w+`?)* )
    | (?P<mark> /\* | . )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))", re.DOTALL)
_ESCAPED = dict(zip("nrtbf", "\n\r\t\b\f", strict=True))
_CONSTANTS = {"true": True, "false": False, "null": None}
_LOGICAL = {
    "date": ("int", "date"),
    "time_ms": ("int", "time-millis"),
    "timestamp_ms": ("long", "timestamp-millis"),
    "local_timestamp_ms": ("long", "local-timestamp-millis"),
    "uuid": ("string", "uuid"),
}
_NAMED = ("record", "error", "enum", "fixed")


class IdlSource(Source):
    def __init__(self, name: str, text: str) -> None:
        self.name, self._text = name, text
        self._tokens = (match for match in _TOKEN.finditer(text) if match.lastgroup != "skip")
        self._next = next(self._tokens, None)
        # Where each type and field starts, by its object's identity.
        self._starts: dict[int, int] = {}
        # The line of each imported path.
        self.imports: dict[str, int] = {}
        # What `schema` names, in a file that is no protocol.
        self.main: Node = None
        self.json: Any = {"protocol": "_", "types": []}
        self._file()

    def _position(self, path: Path) -> int:
        node, position = self.json, 0
        for step in path:
            node = node.get(step) if isinstance(node, dict) else node[step]
            position = self._starts.get(id(node), position)
        return position

    def _file(self) -> None:
        if self._takes("namespace"):
            self.json["namespace"] = self._name()
            self._expect(";")
        if self._takes("schema"):
            self.main = self._placed(self._here(), {"type": self._type()[0]})
            self._expect(";")
        while self._next:
            start, properties = self._here(), self._properties()
            if not self._takes("protocol"):
                self._declaration(start, properties)
                continue
            self.json |= {"protocol": self._name(), "namespace": properties.get("namespace")}
            self._expect("{")
            while not self._takes("}"):
                self._declaration(self._here(), self._properties(), in_protocol=True)

    def _declaration(self, start: int, properties: Node, in_protocol: bool = False) -> None:
        if self._takes("import"):
            self._expect("idl", "protocol", "schema")
            self.imports.setdefault(self._string(), line_at(self._text, start))
            self._expect(";")
        elif in_protocol and self._word() not in _NAMED:
            self._message()
        else:
            self.json["types"].append(self._placed(start, properties | self._named()))

    def _named(self) -> Node:
        kind = self._expect(*_NAMED)
        node: Node = {"type": kind, "name": self._name()}
        if kind == "fixed":
            node["size"] = self._argument()
            self._expect(";")
            return node
        self._expect("{")
        if kind == "enum":
            node["symbols"] = self._until("}", self._symbol)
            if self._takes("="):
                node["default"] = self._name()
                self._expect(";")
            return node
        node["fields"] = []
        while not self._takes("}"):
            node["fields"] += self._fields()
        return node

    def _symbol(self) -> str:
        self._properties()
        return self._name()

    def _fields(self) -> Iterator[Node]:
        type_, is_optional = self._type()
        while True:
            field = self._placed(self._here(), self._variable(type_))
            # Null goes last where the default is a value, which changes the union's bytes.
            if is_optional and field.get("default") is not None:
                field["type"] = type_[::-1]
            yield field
            if self._expect(";", ",") == ";":
                return

    def _variable(self, type_: Node) -> Node:
        field = self._properties() | {"name": self._name(), "type": type_}
        if self._takes("="):
            field["default"] = self._value()
        return field

    def _message(self) -> None:
        """A call defines no type."""
        self._type()
        self._name()
        self._expect("(")
        self._until(")", lambda: self._variable(self._type()[0]))
        if self._takes("throws"):
            self._until(";", self._name)
        else:
            self._takes("oneway")
            self._expect(";")

    def _type(self) -> tuple[Node, bool]:
        """The type, and whether it was written with a question mark."""
        properties, word = self._properties(), self._word()
        node: Node = self._name("a type")
        if word in INNER:
            self._expect("<")
            node = {"type": word, INNER[word]: self._type()[0]}
            self._expect(">")
        elif word == "union":
            self._expect("{")
            node = self._until("}", lambda: self._type()[0])
        elif word == "decimal" and self._takes("("):
            numbers = dict(zip(("precision", "scale"), self._until(")", self._value), strict=False))
            node = {"type": "bytes", "logicalType": word} | numbers
        elif word in _LOGICAL:
            node = dict(zip(("type", "logicalType"), _LOGICAL[word], strict=True))
        elif word in PRIMITIVES and properties:
            node = {"type": word}
        if isinstance(node, dict):
            node = properties | node
        return (["null", node], True) if self._takes("?") else (node, False)

    def _properties(self) -> dict[str, Any]:
        properties = {}
        while self._takes("@"):
            name = self._name()
            properties[name] = self._argument()
        return properties

    def _argument(self) -> Any:
        self._expect("(")
        value = self._value()
        self._expect(")")
        return value

    def _value(self) -> Any:
        if self._takes("["):
            return self._until("]", self._value)
        if self._takes("{"):
            return dict(self._until("}", self._pair))
        if self._word() in _CONSTANTS:
            return _CONSTANTS[self._name()]
        if self._word().startswith('"'):
            return self._string()
        text = self._token("number", "a JSON value")
        if re.fullmatch(r"[-+]?0[0-7]+", text):
            return int(text, 8)
        if "x" in text.lower():
            return int(text, 16)
        return int(text) if text.lstrip("+-").isdigit() else float(text)

    def _pair(self) -> tuple[str, Any]:
        key = self._string()
        self._expect(":")
        return key, self._value()

    def _string(self) -> str:
        text = _ESCAPE.sub(_unescape, self._token("string", "a string")[1:-1])
        # Java's strings are UTF-16, so two escapes may make one character.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _name(self, what: str = "a name") -> str:
        return self._token("name", what).replace("`", "")

    def _until(self, end: str, item: Callable[[], Item]) -> list[Item]:
        items = []
        while not self._takes(end):
            items.append(item())
            if self._expect(",", end) == end:
                break
        return items

    def _placed(self, start: int, node: Node) -> Node:
        self._starts[id(node)] = start
        return node

    def _here(self) -> int:
        return self._next.start() if self._next else len(self._text.rstrip())

    def _word(self) -> str:
        return self._next[0] if self._next else ""

    def _takes(self, word: str) -> bool:
        if found := self._word() == word:
            self._next = next(self._tokens, None)
        return found

    def _expect(self, *words: str) -> str:
        for word in words:
            if self._takes(word):
                return word
        raise self._unexpected(" or ".join(f'"{word}"' for word in words))

    def _token(self, kind: str, what: str) -> str:
        token = self._next
        if token is None or token[kind] is None:
            raise self._unexpected(what)
        self._next = next(self._tokens, None)
        return token[kind]

    def _unexpected(self, wanted: str) -> InputError:
        line, word = line_at(self._text, self._here()), self._word()
        found = {"": "the end of the file", "/*": "an open comment", '"': "an open string"}
        detail = f"{self.name}, line {line}: expected {wanted}, but found "
        return InputError(
            TITLE, f"{detail}{found.get(word, repr(word[:40]))}.", file=self.name, line=line
        )


def _unescape(escape: re.Match[str]) -> str:
    code, octal, letter = escape.groups()
    return _ESCAPED.get(letter, letter) if letter else chr(int(code, 16) if code else int(octal, 8))
