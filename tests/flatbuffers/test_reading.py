import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from payloadbench.errors import InputError, PayloadbenchError
from payloadbench.formats.flatbuffers.layout import Layout, StructLayout
from payloadbench.model.logical import Embedded, Hash
from payloadbench.model.types import Field, ListOf, Model, Ref, Scalar
from tests.flatbuffers.support import FLATBUFFERS, FLEET
from tests.support.coding import read


def test_the_model_mirrors_the_schema():
    schema = read(FLATBUFFERS, FLEET)
    definitions = schema.model.definitions
    fields = {field.name: field for field in definitions["Fleet.Ship"].fields}
    assert schema.roots[0] == schema.declared_root == "Fleet.Ship"
    assert "old" not in fields
    assert fields["hold"] == Field("hold", ListOf(Ref("Fleet.Cargo")), 5, tag_key="hold_type")
    assert fields["crew"] == Field("crew", Scalar("int16"), 6, "implicit", default=12)
    assert fields["berth"].presence == "optional"
    assert fields["permits"].default == 2**63
    assert fields["owner"].type.logical == Hash("fnv1a", 32)
    assert fields["sealed"].type.logical == Embedded("Fleet.Crate")
    assert [field.number for field in definitions["Fleet.Cargo"].fields] == [1, 2, 3, 9]
    position = StructLayout(16, 16, {"latitude": 0, "depth": 8})
    assert Layout.of(schema).structs["Fleet.Position"] == position


@pytest.mark.parametrize("default", ["18446744073709551615", "0xFFFFFFFFFFFFFFFF"])
def test_keeps_a_default_that_flatc_leaves_out_of_its_reflection(default):
    schema = read(FLATBUFFERS, f"namespace n; table T {{ id: ulong = {default}; }}")
    assert schema.model.definitions["n.T"].fields[0].default == 2**64 - 1


def test_a_compiled_schema_reads_as_its_source():
    source = read(FLATBUFFERS, FLEET.replace("Permit = Ice", "Permit = Ocean"))
    compiled = FLATBUFFERS.language.read({"fleet.bfbs": source.compiled})
    assert compiled.model == source.model
    assert Layout.of(compiled) == Layout.of(source)
    with pytest.raises(InputError, match=r"fleet\.bfbs cannot be read"):
        FLATBUFFERS.language.read({"fleet.bfbs": source.compiled[:200]})


def test_a_damaged_compiled_schema_is_refused_or_usable():
    compiled = read(FLATBUFFERS, FLEET).compiled
    chance = random.Random(1)
    for _ in range(300):
        damaged = bytearray(compiled)
        damaged[chance.randrange(8, len(compiled))] = chance.choice([0, 1, 15, 16, 255])
        with suppress(PayloadbenchError):
            schema = FLATBUFFERS.language.read({"fleet.bfbs": bytes(damaged)})
            assert FLATBUFFERS.coder(schema).encode([{}])


def test_includes_survive_odd_names_lost_folders_and_circles():
    schema = FLATBUFFERS.language.read(
        {
            "top/--help é.FBS": b'include "s/b.fbs"; table A { b: B; } root_type A;',
            "../b.fbs": 'include "../--help é.fbs"; include "s/b.fbs"; table B { a: A; }'.encode(),
        }
    )
    assert schema.roots == ("A", "B")


def test_each_root_has_its_own_identifier():
    schema = read(
        FLATBUFFERS,
        'include "inner.fbs"; namespace x.y; table A {} root_type A; file_identifier "AAAA";',
        inner='namespace x; table B {} root_type B; file_identifier "BBBB"; table C {}',
    )
    assert schema.declared_root is None
    identifiers = {
        root: Layout.of(
            replace(schema, model=Model(Ref(root), schema.model.definitions))
        ).identifier
        for root in schema.roots
    }
    assert identifiers == {"x.y.A": b"AAAA", "x.B": b"BBBB", "x.C": b""}


def test_an_include_never_reads_the_disk(tmp_path):
    (tmp_path / "real.fbs").write_text("table Real {}")
    with pytest.raises(InputError, match=r"main\.fbs needs .*real\.fbs") as caught:
        read(FLATBUFFERS, f"// include \"no.fbs\";\ninclude /* */ '{tmp_path}/real.fbs';")
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("/* one\ntwo */ table B {\n a: int\n}", 4, "expecting: ;"),
        ("table B {\n a: Nowhere;\n}\n\n", 2, "Nowhere"),
        ("table B {\n a: int;\n a: int;\n}", 3, "field already exists"),
        ("table B {}\n/* never closed", 2, "end of file in comment"),
    ],
)
def test_errors_name_the_uploaded_file_and_line(text, line, reason):
    with pytest.raises(InputError, match=reason) as caught:
        read(FLATBUFFERS, 'include "inner.fbs"; table A { b: B; }', inner=text)
    assert (caught.value.file, caught.value.line) == ("inner.fbs", line)
    assert "upload" not in caught.value.detail


@pytest.mark.parametrize("text", ["", "struct S { a: int; }"])
def test_a_schema_needs_a_table(text):
    with pytest.raises(InputError, match=r"main\.fbs"):
        read(FLATBUFFERS, text)


def test_a_union_with_no_branch_is_left_out():
    coder = FLATBUFFERS.coder(read(FLATBUFFERS, "union U {} table T { u: U; }"))
    assert coder.encode([{"u": {}}]) == coder.encode([{}])


@pytest.mark.parametrize(
    ("one", "other", "damage", "reason"),
    [
        ("enum E: short { A = 1 }", "enum E: short { A = 255 }", b"\0\0\1", "does not fit"),
        ("struct S { a: [byte:1]; }", "struct S { a: [byte:2]; }", b"\0", "no valid"),
        ("enum E:  short { A }", "enum E: ushort { A }", b"\x0c", "not an integer"),
    ],
    ids=["enum value", "array length", "enum type"],
)
def test_a_compiled_schema_that_flatc_would_not_write_is_refused(one, other, damage, reason):
    first, second = (read(FLATBUFFERS, f"{text} table T {{}}").compiled for text in (one, other))
    # The last byte in which they differ is the value or the length.
    at = max(at for at, pair in enumerate(zip(first, second, strict=True)) if len(set(pair)) > 1)
    damaged = first[:at] + damage + first[at + len(damage) :]
    with pytest.raises(InputError, match=reason):
        FLATBUFFERS.language.read({"a.bfbs": damaged})
