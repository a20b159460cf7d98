"""Schemas that reach outside the upload, recurse, or expand without end."""

import json

import pytest

from tests.limits.endless import EXPANDING, REQUIRING_ITSELF, doubling
from tests.limits.outcomes import accepted, assert_over, refusal
from tests.limits.uploads import LANGUAGES, avro_record, schema_files, zipped

# How a file includes another, and a type that holds a field `v` of a given type.
INCLUDING = {
    "proto": ('syntax = "proto3"; import "%s";\n', "message %s { %s v = 1; }"),
    "fbs": ('include "%s";\n', "table %s { v: %s; }"),
    "thrift": ('include "%s"\n', "struct %s { 1: %s v }"),
    "capnp": ('using Other = import "%s";\n', "struct %s { v @0 :%s; }"),
}
PAYLOAD = {"a.json": '{"v": true}'}


def including(language, path, name="M"):
    include, type_ = INCLUDING[language]
    return include % path + type_ % (name, "Bool" if language == "capnp" else "bool")


@pytest.mark.parametrize("language", INCLUDING)
def test_an_include_reaches_only_the_upload(language, tmp_path, monkeypatch):
    other = tmp_path / f"other.{language}"
    other.write_text(schema_files(language, 1)[f"t0.{language}"])
    monkeypatch.chdir(tmp_path)
    for path in (other.name, str(other), f"{'../' * 20}{other}"):
        error = refusal(PAYLOAD, {f"m.{language}": including(language, path)})
        assert error.title in ("Missing schema file", "Import not allowed")
        assert (error.file, error.line) == (f"m.{language}", 1)
    schemas = {f"m.{language}": including(language, other.name), other.name: other.read_text()}
    accepted(PAYLOAD, schemas)


def test_a_payload_for_flatc_cannot_include_a_file(tmp_path):
    other = tmp_path / "other.fbs"
    other.write_text("table Other { w: int; } root_type Other;")
    schemas = {"m.fbs": "table M { v: bool; } root_type M;"}
    for text in (f'include "{other}"; {{w: 1}}', f'{{v: true}} include "{other}";'):
        assert refusal({"a.txt": text}, schemas).file == "a.txt"


@pytest.mark.parametrize("language", INCLUDING)
@pytest.mark.parametrize("ring", [["m"], ["m", "n"]])
def test_files_that_include_themselves(language, ring):
    schemas = {
        f"{name}.{language}": including(language, f"{ring[index - 1]}.{language}", name.upper())
        for index, name in enumerate(ring)
    }
    if language == "proto":
        assert "recursively imports itself" in refusal(PAYLOAD, schemas, message="M").detail
    else:
        # Each file is read once.
        accepted(PAYLOAD, schemas, message="M")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.thrift", "typedef A B\ntypedef B A\nstruct M { 1: A v }", "refers to itself"),
        ("m.thrift", "const i32 A = B\nconst i32 B = A\nstruct M { 1: i32 v = A }", "itself"),
        ("m.fbs", "struct S { s: S; } table M { v: S; }", "m.fbs, line 1"),
    ],
)
def test_definitions_that_are_made_of_themselves(name, text, cause):
    assert cause in refusal(PAYLOAD, {name: text}).detail


@pytest.mark.parametrize("language", LANGUAGES)
def test_required_fields_without_end_have_no_sample(language):
    for schemas in ({f"m.{language}": REQUIRING_ITSELF[language]}, doubling(language, True)):
        assert "recurse or expand without end" in refusal({}, schemas, {"max_values": 2_000}).detail
        assert "which the payload lacks" in refusal({"a.json": '{"a": {}}'}, schemas).detail


@pytest.mark.parametrize("language", LANGUAGES)
def test_optional_fields_without_end_have_a_small_sample(language):
    # Records are filled six deep.
    assert accepted({}, doubling(language, False)).read.payloads[0].values == 2**6 - 1


@pytest.mark.parametrize("kind", EXPANDING)
def test_what_doubles_at_each_step_is_refused(kind):
    schemas, cause = EXPANDING[kind]
    assert cause in refusal({}, schemas).detail


def test_a_generated_sample_is_held_to_the_limit_on_bytes():
    def schemas(size):
        fixed = {"type": "fixed", "name": "F", "size": size}
        return {"m.avsc": json.dumps(avro_record("M", a=fixed, b="F"))}

    accepted({}, schemas(500), {"max_payload_bytes": 1_000})
    assert_over("max_payload_bytes", {}, schemas(501), {"max_payload_bytes": 1_000})


def test_flatc_takes_as_many_files_as_a_run_may_have():
    schemas = {"all.zip": zipped(schema_files("fbs", 1_000))}
    assert len(accepted({"a.json": '{"v999": 1}'}, schemas, message="T999").read.roots) == 1_000
