"""The table of changes, against what we say and what each language's own tools say."""

import io
import json
import subprocess
from pathlib import Path

import pytest
import thriftpy2
from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType
from avro.schema import parse
from thriftpy2.protocol import TCompactProtocolFactory
from thriftpy2.utils import deserialize

from payloadbench.evolution.check import check_change
from payloadbench.evolution.probes import Probes
from payloadbench.evolution.versions.thrift import ThriftVersion
from payloadbench.formats.registry import FORMATS
from payloadbench_cli.setup import toolchain
from tests.evolution.changes import CHANGES, FINE, schema

BUF = toolchain.Tool("buf", ("buf 1.66.*",), "buf")
PAGE = Path(__file__).parents[2] / "docs" / "breaking-changes.md"


def each(language=None):
    chosen = [change for change in CHANGES if language in (None, change.language)]
    return pytest.mark.parametrize("change", chosen, ids=lambda change: change.id)


@each()
def test_a_change_gets_the_right_answer(change):
    before, after = (schema(change.language, text) for text in (change.before, change.after))
    found = check_change(change.language, before, after)
    assert [direction.outcome for direction in found.directions] == [change.old, change.new]
    assert found.wire_compatible == (change.old == change.new == FINE)


def test_the_docs_explain_each_difference():
    text = " ".join(PAGE.read_text().split())
    assert [c.differs for c in CHANGES if c.differs and c.differs not in text] == []


@each("avro")
def test_the_reference_library_of_avro_agrees(change):
    def reads(reader, writer):
        answer = ReaderWriterCompatibilityChecker().get_compatibility(parse(reader), parse(writer))
        return answer.compatibility is SchemaCompatibilityType.compatible

    theirs = reads(change.before, change.after), reads(change.after, change.before)
    agrees = theirs == (change.old == FINE, change.new == FINE)
    assert agrees == (change.differs is None)


@pytest.mark.slow
def test_buf_agrees(tmp_path):
    toolchain.provide(BUF)
    changes = {f"c{i}": change for i, change in enumerate(CHANGES) if change.language == "protobuf"}
    for side in ("before", "after"):
        (tmp_path / side).mkdir()
        (tmp_path / side / "buf.yaml").write_text("version: v2\nbreaking:\n  use: [WIRE]\n")
        for name, change in changes.items():
            text = getattr(change, side).replace("package p;", f"package {name};")
            (tmp_path / side / f"{name}.proto").write_text(text)
    command = ["buf", "breaking", "after", "--against", "before", "--error-format", "json"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.returncode == 100, ran.stderr
    broken = {Path(json.loads(line)["path"]).stem for line in ran.stdout.splitlines()}
    differing = [c.name for n, c in changes.items() if (n in broken) == (c.old == c.new == FINE)]
    assert differing == [change.name for change in changes.values() if change.differs]


@pytest.mark.slow
@each("thrift")
def test_thriftpy2_keeps_the_fields_that_we_keep(change):
    """It checks neither `required` nor a list's items, so failures are left to the table."""
    if "fails" in (change.old, change.new) or "map<double" in change.before:
        pytest.skip("thriftpy2 reads this one without the checks of generated code")
    before, after = (schema("thrift", text) for text in (change.before, change.after))
    theirs = thriftpy2.load_fp(io.StringIO(change.after), f"m{CHANGES.index(change)}_thrift").M
    writer, reader = ThriftVersion(before), ThriftVersion(after)
    fields = before.model.record(before.model.root).fields
    value = {field.name: Probes(writer).of(field.type)[0] for field in fields}
    (message,) = FORMATS["thrift-compact"].coder(before).encode([value])
    read = vars(deserialize(theirs(), message, TCompactProtocolFactory()))
    assert reader.read(writer, message) == {k: v for k, v in read.items() if v is not None}
