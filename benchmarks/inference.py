"""Sizes from inferred schemas against hand-written ones, on the size study's documents."""

import json
from statistics import median

from tests.support.corpus import CORPUS
from tests.support.prepared import prepare_files

FORMATS = ("protobuf", "avro")


def main(smoke: bool) -> None:
    cases = sorted(CORPUS.glob("size-study/*/case.json"))[: 2 if smoke else None]
    if not cases:
        print("Skipped: the corpus of other people's files is not beside the repository.")
        return
    ratios: dict[str, list[float]] = {format_: [] for format_ in FORMATS}
    for case in cases:
        checks = json.loads(case.read_text())["checks"]
        published = {name: size for check in checks for name, size in check["sizes"].items()}
        prepared = prepare_files({"document.json": case.with_name("document.json").read_bytes()})
        cells = []
        for format_ in FORMATS:
            ours, theirs = prepared.size(format_).bytes, published[format_]
            # Counting one byte for an empty message keeps its ratio finite.
            ratios[format_].append(max(ours, 1) / max(theirs, 1))
            cells.append(f"{format_} {ours:>5,} / {theirs:>5,}")
        print(f"{case.parent.name:22}{'   '.join(cells)}")
    for format_, found in ratios.items():
        print(f"{format_}: median ratio {median(found):.3f} (target: 1.1), worst {max(found):.2f}")
