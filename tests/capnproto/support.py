"""Schemas with documents, and the capnp tool as the judge of their bytes."""

import json
import subprocess
import tempfile
from pathlib import Path

from payloadbench.formats import capnproto
from payloadbench.prepare.root_type import rooted
from tests.support.coding import read

PLAIN, PACKED = capnproto.FORMATS
ID = "@0xc4d2b1a097865432;\n"


def schema_of(text, **others):
    """Its root is `Root`."""
    return rooted(read(PLAIN, ID + text, **others), "Root")


def convert(forms, given, text=None, *options, root="Root"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.capnp").write_text(
            text if text and text.startswith("@") else ID + (text or "")
        )
        command = ["capnp", "convert", *options, forms, *(["a.capnp", root] if text else [])]
        done = subprocess.run(command, cwd=folder, input=given, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def as_json(documents):
    return "\n".join(json.dumps(each, ensure_ascii=False) for each in documents).encode()


CASES = {
    "numbers": (
        """struct Root {
          a @0 :UInt8; b @1 :Int64; c @2 :Bool; d @3 :Int16; e @4 :Float32; f @5 :UInt32;
          g @6 :Float64; h @7 :Int8; i @8 :Bool; j @9 :UInt16; k @10 :UInt64; l @11 :Int32;
        }""",
        [
            {"a": 255, "b": -2, "c": True, "d": -300, "e": 1.5, "f": 2**32 - 1, "g": 0.1},
            {"h": -128, "i": True, "j": 65535, "k": str(2**64 - 1), "l": -(2**31)},
            {},
        ],
    ),
    "defaults": (
        """enum Level { low @0; mid @1; high @2; }
        struct Root {
          retries @0 :Int32 = -3; on @1 :Bool = true; gain @2 :Float32 = 0.5;
          level @3 :Level = mid; name @4 :Text = "anon"; ratio @5 :Float64 = -1e10;
          ports @6 :List(UInt16) = [80]; salt @7 :Data = 0x"a1 b2"; big @8 :UInt64 = 0xffffffffff;
        }""",
        [
            {},
            {"retries": -3, "on": True, "gain": 0.5, "level": "mid", "name": "anon", "ports": [80]},
            {"retries": 0, "on": False, "gain": 0.0, "level": "low", "name": "", "ratio": 2.0},
            {"salt": [1], "big": 7, "ports": []},
        ],
    ),
    "unnamed union": (
        """struct Root {
          id @0 :UInt32;
          union { idle @1 :Void; count @2 :UInt64; label @3 :Text; on @4 :Bool; next @5 :Root; }
        }""",
        [
            {"id": 1, "idle": None},
            {"count": 0},
            {"label": "x"},
            {"on": False},
            {"next": {"next": {"count": 9}}},
            {"id": 2},
        ],
    ),
    "named unions": (
        """struct Root {
          work :union { jobless @0 :Void; employer @1 :Text; retired @4 :Void; }
          pay :union { hourly @2 :Float32 = 12.5; yearly @3 :UInt64; }
          name @5 :Text;
        }""",
        [
            {"work": {"employer": "Mill"}, "pay": {"yearly": 50000}, "name": "A"},
            {"work": {"retired": None}, "pay": {"hourly": 12.5}},
            {"work": {"jobless": None}, "pay": {"hourly": 0.0}},
            {"name": "B"},
        ],
    ),
    "groups": (
        """struct Root {
          first @0 :Text; last @4 :Text;
          home :group { street @1 :Text; number @2 :UInt16 = 1;
                        geo :group { lat @3 :Float64; zone @5 :Text; } }
        }""",
        [
            {
                "last": "z",
                "home": {"geo": {"zone": "UTC", "lat": 1.25}, "street": "s"},
                "first": "a",
            },
            {"home": {}},
            {"first": "only"},
        ],
    ),
    "groups in unions": (
        """struct Root {
          area @0 :Float64;
          union {
            circle :group { radius @1 :Float64; }
            box :group { width @2 :Float32; height @3 :Float32; label @4 :Text;
                         fill :union { none @5 :Void; grey @6 :UInt8; image @7 :Data; } }
          }
        }""",
        [
            {"area": 3.0, "circle": {"radius": 1.0}},
            {"box": {"width": 2.0, "height": 4.0, "label": "b", "fill": {"grey": 128}}},
            {"box": {"fill": {"image": [0, 1, 2]}}},
            {"area": 1.0},
        ],
    ),
    "lists of numbers": (
        """enum Side { left @0; right @1; }
        struct Root {
          bits @0 :List(Bool); bytes @1 :List(Int8); shorts @2 :List(UInt16);
          singles @3 :List(Float32); longs @4 :List(Int64); voids @5 :List(Void);
          sides @6 :List(Side);
        }""",
        [
            {"bits": [True, False, False] * 23, "bytes": [-1, 0, 1], "shorts": [1] * 5},
            {"singles": [0.25] * 3, "longs": [-1, 0], "voids": [None] * 4, "sides": ["right"]},
            {"bits": [], "longs": [], "voids": []},
        ],
    ),
    "lists of pointers": (
        """struct Root { words @0 :List(Text); blobs @1 :List(Data);
                         grid @2 :List(List(List(UInt8))); }""",
        [
            {"words": ["", "seven 7", "eight  8", "né"], "blobs": [[], [0] * 8, [9]]},
            {"grid": [[[1, 2], []], [], [[3]]], "words": []},
        ],
    ),
    "lists of structs": (
        """struct Line { sku @0 :Text; count @1 :UInt8 = 1; parts @2 :List(Line); }
        struct Nothing {}
        struct Root { lines @0 :List(Line); pages @1 :List(List(Line));
                      gaps @2 :List(Nothing); gap @3 :Nothing; }""",
        [
            {"lines": [{"sku": "a", "parts": [{"count": 2}, {"sku": "c"}]}, {"sku": "b"}]},
            {"lines": [], "pages": [[{"count": 0}], []], "gaps": [{}, {}], "gap": {}},
        ],
    ),
    "generics": (
        """struct Map(Key, Value) {
          entries @0 :List(Entry);
          struct Entry { key @0 :Key; value @1 :Value; }
        }
        struct Age { years @0 :UInt8; }
        struct Root { ages @0 :Map(Text, Age); tags @1 :Map(Text, List(Text)); }""",
        [
            {"ages": {"entries": [{"key": "a", "value": {"years": 3}}]}},
            {"tags": {"entries": [{"key": "b", "value": ["x", "y"]}]}},
        ],
    ),
    "long runs": (
        "struct Root { zeros @0 :List(UInt64); text @1 :Text; mixed @2 :Data; }",
        [
            {"zeros": [0] * 700, "text": "dense text " * 500},
            {"zeros": [0] * 256, "mixed": [1] * 8 + [1, 0, 1, 1, 1, 1, 1, 1] * 300 + [2] * 9},
            {"mixed": [n * n % 7 for n in range(4000)]},
        ],
    ),
    "empty root": ("struct Root {}", [{}]),
}


def all_in_one():
    """A schema that holds every case and awkward names, and a document of it."""
    names = "schema which init from hasText text textBytes newNext message isValid"
    awkward = " ".join(f"{name} @{n + 1} :Text;" for n, name in enumerate(names.split()))
    cases = [
        *CASES.values(),
        (
            f"struct Root {{ next @0 :Root; {awkward} }}",
            [{"next": {name: name for name in names.split()}, "text": ""}],
        ),
    ]
    scopes = "\n".join(f"struct Case{n} {{ {text} }}" for n, (text, _) in enumerate(cases))
    fields = " ".join(f"case{n} @{n} :List(Case{n}.Root);" for n in range(len(cases)))
    document = {f"case{n}": documents for n, (_, documents) in enumerate(cases)}
    return f"{ID}{scopes}\nstruct Whole {{ {fields} }}", document
