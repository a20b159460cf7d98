"""Archives that expand hugely, or hold paths outside themselves."""

import io
import stat
import struct
import tracemalloc
import zipfile

import pytest

from tests.limits.outcomes import accepted, assert_over, refusal
from tests.limits.uploads import zipped

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
PROTO = 'syntax = "proto3"; message M { int32 v = 1; }'


def compressed(content, method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("a.json", content)
    return buffer.getvalue()


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_read_up_to_the_limit(method):
    content, limits = '{"v":1}'.ljust(1_000), {"max_payload_bytes": 1_000}
    prepared = accepted({"a.zip": compressed(content, method)}, limits=limits)
    assert prepared.of("json").bundle.messages == [b'{"v":1}']
    assert_over("max_payload_bytes", {"a.zip": compressed(content + " ", method)}, limits=limits)


@pytest.mark.parametrize("method", METHODS)
def test_a_member_that_understates_its_size_is_not_expanded(method):
    size = 16_000_000
    archive = compressed(bytes(size), method)
    at = archive.rindex(b"PK\x01\x02") + 24
    lying = archive[:at] + struct.pack("<I", 100) + archive[at + 4 :]
    tracemalloc.start()
    try:
        error = refusal({"a.zip": lying})
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert error.title == "Broken zip file"
    assert peak < size


@pytest.mark.parametrize("folder", ["../", "a/../../", "/tmp/", "..\\", "C:\\"])
def test_paths_outside_are_refused(folder):
    for error in (
        refusal({"a.zip": zipped({f"{folder}a.json": "{}"})}),
        refusal({}, {"a.zip": zipped({f"{folder}m.proto": PROTO})}),
    ):
        assert "a path outside itself" in error.detail


def test_links_are_never_followed(tmp_path):
    (tmp_path / "m.proto").write_text(PROTO)
    (tmp_path / "a.json").write_text("{}")
    for folder in (tmp_path, f"{'../' * 20}{tmp_path}"):
        for error in (
            refusal({"a.zip": zipped({link("a.json"): f"{folder}/a.json"})}),
            refusal({}, {"a.zip": zipped({link("m.proto"): f"{folder}/m.proto"})}),
        ):
            assert "a link to a path outside itself" in error.detail


def test_a_link_within_the_archive_is_left_out():
    schemas = {"a.zip": zipped({"v1/m.proto": PROTO, link("latest/m.proto"): "../v1/m.proto"})}
    assert accepted({"a.json": '{"v":1}'}, schemas).size("protobuf").bytes == 2
