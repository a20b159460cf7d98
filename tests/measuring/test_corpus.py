"""Conformance: every codec of every runtime verifies on every corpus case that finishes."""

from fnmatch import fnmatchcase

import pytest

from tests.support.corpus import checks, needs_corpus
from tests.support.measuring import cases_of, verify

pytestmark = [needs_corpus, pytest.mark.slow]

# What a library itself cannot do, by codec glob: text from the reason for its skip or its loss.
LIBRARY_LIMITS = {
    # JSON.parse and JSON.stringify know only doubles.
    "node/json": ["the library rounded"],
    "jvm/wire": ["does not have Protobuf's groups"],
    "jvm/kotlinx-protobuf": ["does not have Protobuf's groups", "would misread"],
    "ruby/protobuf": ["cannot load editions", "sets an extension"],
    "rust/prost*": ["does not support editions", "sets an extension"],
    "rust/flatbuffers*": ["flatc's Rust has no"],
    # UnmarshalVT clears the message at each extension that it meets, as in one GTFS feed.
    "go/vtprotobuf": ["does not support editions", "sets an extension", "did not read 9,407"],
}


@pytest.fixture(scope="module")
def cases():
    return [
        case
        for check in checks(finishing_only=True)
        for case in cases_of(
            check.payloads, check.schemas, group=check.id, message=check.spec.get("message")
        )
    ]


def one_check_a_folder(cases):
    """A folder's checks hold like data under several schemas, which take turns here."""
    folders = {}
    for group in dict.fromkeys(case.group for case in cases):
        folders.setdefault(group.rpartition("/")[0], []).append(group)
    chosen = {groups[turn % len(groups)] for turn, groups in enumerate(folders.values())}
    return [case for case in cases if case.group in chosen]


def batches(runtime, cases):
    """Cases with their codecs. Compiling takes seconds for each check, and Kotlin's longest."""
    if runtime.id not in ("jvm", "go", "rust"):
        return [(cases, ())]
    chosen, ids = one_check_a_folder(cases), [codec.id for codec in runtime.codecs()]
    found = [(chosen, [each for each in ids if "kotlinx" not in each])]
    if runtime.id == "jvm":
        protos = [case for case in chosen if case.group.startswith("protobuf/")]
        found.append((protos, ["jvm/kotlinx-protobuf"]))
    return found


def is_library_limit(codec, reason):
    limits = [
        text for glob, texts in LIBRARY_LIMITS.items() if fnmatchcase(codec, glob) for text in texts
    ]
    return any(text in reason for text in limits)


def test_every_codec_verifies_or_names_a_limit_of_its_library(runtime, cases):
    reasons = []
    for batch in batches(runtime, cases):
        skips, losses = verify(runtime, *batch)
        reasons += [*skips.items(), *((key, loss) for key, each in losses.items() for loss in each)]
    unexplained = [
        f"{group} {codec}: {reason}"
        for (group, codec), reason in reasons
        if not is_library_limit(codec, reason)
    ]
    assert not unexplained, "\n".join(unexplained)
