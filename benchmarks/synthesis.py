"""Compressed sizes of 100 real records grown to 1,000, against the real 1,000."""

import json

from payloadbench.examples.responses import member
from payloadbench.examples.words import Words
from tests.support.corpus import CORPUS
from tests.support.prepared import prepare_files


def compressed(members: list[object], sweep: int | None = None) -> dict[str, dict[str, int]]:
    payloads = {"members.json": json.dumps({"members": members})}
    prepared = prepare_files(payloads, sweep=[sweep] if sweep else [])
    return {format_: prepared.size(format_, sweep).compressed for format_ in ("json", "protobuf")}


def main(smoke: bool) -> None:
    path = CORPUS / "protobuf/members/response.json"
    if path.exists():
        members = json.loads(path.read_text())["members"]
    else:
        print("The corpus is not beside the repository, so generated records stand in.")
        words = Words("synthesis")
        members = [member(words, index) for index in range(1_000)]
    members = members[: 100 if smoke else None]
    sample, real = members[: len(members) // 10], compressed(members)
    grown = {"synthetic": compressed(sample, len(members)), "repeated": compressed(sample * 10)}
    for way, sizes in grown.items():
        for format_, found in sizes.items():
            errors = (
                f"{name} {size / real[format_][name] - 1:+.1%}" for name, size in found.items()
            )
            print(f"{way:10}{format_:10}{'   '.join(errors)}")
    print("Target: synthetic within 25%. Repetition must miss it.")
