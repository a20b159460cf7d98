import unicodedata

import pytest

from payloadbench.errors import InputError
from payloadbench.formats.sources import Sources


@pytest.mark.parametrize(
    ("wanted", "importer", "paths", "found"),
    [
        ("b.x", "one/a.x", ["b.x", "one/b.x"], "one/b.x"),
        ("../two/b.x", "one/a.x", ["one/b.x", "two/b.x"], "two/b.x"),
        ("sub/b.x", "a.x", ["b.x"], "b.x"),
        ("sub/b.x", "top/src/a.x", ["top/other/b.x", "top/sub/b.x"], "top/sub/b.x"),
        ("b.x", "v2/api/a.x", ["v1/b.x", "v2/b.x"], "v2/b.x"),
        ("sub\\b.x", "a.x", ["sub/B.X"], "sub/B.X"),
        ("é b.x", "a.x", [unicodedata.normalize("NFD", "é b.x")], "e\u0301 b.x"),
        ("vendor/a.x", "a.x", [], None),
        ("/etc/passwd", "a.x", [], None),
    ],
)
def test_finds_the_upload_that_an_import_means(wanted, importer, paths, found):
    assert Sources([importer, *paths]).find(wanted, importer) == found


def test_two_equal_candidates_are_both_named():
    with pytest.raises(InputError, match=r"v1/b\.x or v2/b\.x"):
        Sources(["a.x", "v1/b.x", "v2/b.x"]).find("b.x", "a.x")
