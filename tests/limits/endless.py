"""Small schemas that recurse, or that double at each of 40 steps."""

import json

from tests.limits.uploads import avro_record

STEPS = 40


def _steps(form, last):
    """T0 is `last`, and each later type is made of the one before."""
    return "\n".join([last, *(form % {"this": n + 1, "next": n} for n in range(STEPS))])


def doubling(language, required):
    """The root, T40, holds two T39, and so on down to T0."""
    if language == "avsc":
        return {"m.avsc": _doubling_avro(required)}
    label = "required" if required else "optional"
    attribute = " (required)" * required
    text = {
        "proto": _steps(
            f"message T%(this)d {{ {label} T%(next)d a = 1; {label} T%(next)d b = 2; }}",
            'syntax = "proto2"; message T0 { optional int32 v = 1; }',
        ),
        "fbs": _steps(
            f"table T%(this)d {{ a: T%(next)d{attribute}; b: T%(next)d{attribute}; }}",
            "table T0 { v: int; }",
        ),
        "thrift": _steps(
            f"struct T%(this)d {{ 1: {label} T%(next)d a, 2: {label} T%(next)d b }}",
            "struct T0 { 1: i32 v }",
        ),
    }[language]
    return {f"m.{language}": text}


def _doubling_avro(required, **default):
    node = avro_record("T0", v="int")
    node["fields"][0]["default"] = 1
    for step in range(STEPS):
        a, b = (type_ if required else ["null", type_] for type_ in (node, node["name"]))
        node = avro_record(f"T{step + 1}", a=a, b=b)
        for field in node["fields"]:
            field.update(default)
    return json.dumps(node)


REQUIRING_ITSELF = {
    "proto": 'syntax = "proto2"; message M { required M a = 1; }',
    "fbs": "table M { a: M (required); }",
    "avsc": json.dumps(avro_record("M", a="M")),
    "thrift": "struct M { 1: required M a }",
}

_CONSTANTS = _steps(
    'const list<M> C%(this)d = [{"a": C%(next)d}, {"a": C%(next)d}]', "const list<M> C0 = []"
)
_TYPEDEFS = _steps("typedef map<T%(next)d, T%(next)d> T%(this)d", "typedef i32 T0")
_STRUCTS = _steps("struct T%(this)d { a: T%(next)d; b: T%(next)d; }", "struct T0 { v: byte; }")
_ARRAYS = _steps("struct T%(this)d { a: [T%(next)d:2]; }", "struct T0 { v: byte; }")

# Each with the words of its refusal.
EXPANDING = {
    "Thrift constants": (
        {"m.thrift": _CONSTANTS + "\nstruct M { 1: list<M> a = C40 }"},
        "is too large",
    ),
    "Thrift typedefs": ({"m.thrift": _TYPEDEFS + "\nstruct M { 1: T40 a }"}, "nested too deeply"),
    "FlatBuffers structs": ({"m.fbs": _STRUCTS + "\ntable M { a: T40; }"}, "16,777,216 bytes"),
    "FlatBuffers arrays": ({"m.fbs": _ARRAYS + "\ntable M { a: T40; }"}, "16,777,216 bytes"),
    "Avro defaults": ({"m.avsc": _doubling_avro(True, default={})}, "expands to over 100,000"),
}
