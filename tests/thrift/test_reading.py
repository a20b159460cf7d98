import pytest

from payloadbench.errors import InputError
from payloadbench.model.types import Field, ListOf, MapOf, Ref, Scalar
from tests.support.coding import read
from tests.thrift.support import COMPACT, compile_with_apache

COMMON = """
enum Level { LOW = -0x1, MID, HIGH = 7 (note = "x"); }
const i32 LIMIT = 10;
typedef list<Later> Laters,
struct Later { 1: Level level = Level.MID }
"""

MAIN = """
/** A comment that ends oddly **/
include "common.thrift"
cpp_include "<vector>"
namespace xsd shop.service (uri = "x")
# Another comment.
const i32 TWO = 2
typedef common.Laters Alias (a = "b")
exception Failure { 1: string reason }
struct Main {
  1: required string from = 'it\\'s';
  2: optional Alias laters xsd_optional,
  3: map cpp_type "M" <common.Level, set<i8>> (x = "y") sets = {common.Level.HIGH: [1]}
  4: list<i32> sizes = [common.LIMIT, TWO]
  5: Main & next
  6: common.Later later = {"level": 7}
  7: double ratio = 1
  bool first = 1
  bool second
} (final = "true")
service Shop { oneway void ping(), Main get(1: i32 id) throws (1: Failure failure) }
"""


def test_reads_what_the_thrift_compiler_accepts(tmp_path):
    (tmp_path / "common.thrift").write_text(COMMON)
    compile_with_apache(tmp_path, MAIN, "json")

    schema = read(COMPACT, MAIN, common=COMMON)
    assert schema.roots == ("Main", "common.Later", "Failure")
    level = schema.model.definitions["common.Level"]
    assert [member.number for member in level.members] == [-1, 0, 7]
    sets = MapOf(Ref("common.Level"), ListOf(Scalar("int8"), unique=True))
    assert schema.model.definitions["Main"].fields == (
        Field("from", Scalar("string"), 1, "implicit", default="it's"),
        Field("laters", ListOf(Ref("common.Later")), 2),
        Field("sets", sets, 3, default={7: [1]}),
        Field("sizes", ListOf(Scalar("int32")), 4, default=[10, 2]),
        Field("next", Ref("Main"), 5),
        Field("later", Ref("common.Later"), 6, default={"level": 7}),
        Field("ratio", Scalar("float64"), 7, default=1.0),
        Field("first", Scalar("bool"), -1, default=True),
        Field("second", Scalar("bool"), -2),
    )


def test_includes_survive_odd_names_and_lost_folders():
    schema = COMPACT.language.read(
        {
            "top/--gen é.THRIFT": b'include "../x/base.thrift"\nstruct A { 1: base.A inner }',
            "Base.Thrift": b"struct A {}",
        }
    )
    assert schema.roots == ("A", "Base.A")


def test_an_include_never_reads_the_disk(tmp_path):
    (tmp_path / "real.thrift").write_text("struct Real {}")
    with pytest.raises(InputError, match=r"main\.thrift needs .*real\.thrift") as caught:
        read(COMPACT, f'\ninclude "{tmp_path}/real.thrift"\nstruct A {{ 1: real.Real a }}')
    assert caught.value.line == 2


def test_a_file_that_only_a_service_extends_may_be_missing():
    text = 'include "if/fb303.thrift"\nstruct A {}\nservice S extends fb303.FacebookService {}'
    assert read(COMPACT, text).roots == ("A",)


def test_a_struct_may_have_thousands_of_fields():
    text = "struct A {" + "".join(f"{number}: i32 f{number}\n" for number in range(1, 3001)) + "}"
    assert len(read(COMPACT, text).model.definitions["A"].fields) == 3000


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("/* one\ntwo */ struct B {\n 1: i32 }", 3, "'}' was not expected"),
        ("struct B {\n 1: i32 a\n", 2, "ends too soon"),
        ("struct B {}\n/* never closed", 2, "was not expected"),
        ("struct B {\n 1: Nowhere a }", 2, "Nowhere is not defined"),
        ("struct B { 1: i32 a\n 1: i32 b }", 2, "already in use"),
        ("struct B {}\nenum B {}", 2, "already defined"),
        ("struct B {\n 1: i32 a = 'x' }", 2, "does not fit"),
        ("typedef list<Loop> Loop\nstruct B {}", 1, "refers to itself"),
        ("const i32 X = X\nstruct B { 1: i32 a = X }", 1, "refers to itself"),
        ("struct B {\n 1: required B a = {} }", 2, "refers to itself"),
        pytest.param("struct B {\n 1: string a = " + '"\\' * 200_000, 2, "not expected", id="open"),
    ],
)
def test_errors_name_the_file_and_line(text, line, reason):
    with pytest.raises(InputError, match=reason) as caught:
        read(COMPACT, 'include "inner.thrift"\nstruct A { 1: inner.B b }', inner=text)
    assert (caught.value.file, caught.value.line) == ("inner.thrift", line)


def test_a_schema_needs_a_struct():
    with pytest.raises(InputError, match="declares no struct"):
        read(COMPACT, "enum E { A }")


def test_defaults_that_double_at_each_level_are_refused():
    level = "struct L{0} {{ 1: required L{1} a = {{}}, 2: required L{1} b = {{}} }}\n"
    with pytest.raises(InputError, match="too large"):
        read(COMPACT, "".join(level.format(n, n + 1) for n in range(40)) + "struct L40 {}")


@pytest.mark.parametrize(
    ("fields", "form"),
    [
        ("1: string seconds, 2: string nanos", "timestamp"),
        ("1: i8 paths", "field-mask"),
        ("1: list<i8> key, 2: i8 value", "entry"),
        ("1: double key, 2: i8 value", "entry"),
        ('1: i8 a (json_form = "date")', ""),
        ('1: i32 a (json_form = "unsigned")', ""),
        (r'1: i8 a (json_name_escaped = "\\ud800")', ""),
    ],
)
def test_an_annotation_that_does_not_fit_is_ignored(fields, form):
    annotated = read(COMPACT, f'struct A {{ {fields} }} (json_form = "{form}")')
    assert annotated.model == read(COMPACT, f"struct A {{ {fields.partition('(')[0]} }}").model
