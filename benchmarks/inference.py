"""Inferred and tuned schemas against hand-written ones, on the size study's documents."""

import json
from statistics import median

from tests.support.corpus import CORPUS
from tests.support.tuning import advised

FORMATS = ("protobuf", "avro", "thrift-compact", "flatbuffers")


def main(smoke: bool) -> None:
    cases = sorted(CORPUS.glob("size-study/*/case.json"))[: 2 if smoke else None]
    if not cases:
        print("Skipped: the corpus of other people's files is not beside the repository.")
        return
    ratios: dict[tuple[str, str], list[float]] = {}
    print("Bytes: inferred, tuned / hand-written")
    for case in cases:
        checks = json.loads(case.read_text())["checks"]
        published = {name: size for check in checks for name, size in check["sizes"].items()}
        found = advised({"document.json": case.with_name("document.json").read_bytes()})
        cells = []
        for format_ in FORMATS:
            inferred, tuned = (each.size(format_).bytes for each in (found.untuned, found.tuned))
            theirs = published[format_]
            for schema, ours in (("inferred", inferred), ("tuned", tuned)):
                # Counting one byte for an empty message keeps its ratio finite.
                ratios.setdefault((format_, schema), []).append(max(ours, 1) / max(theirs, 1))
            cells.append(f"{format_} {inferred:>5,} {tuned:>5,} / {theirs:>5,}")
        print(f"{case.parent.name:22}{'   '.join(cells)}")
    for (format_, schema), each in ratios.items():
        print(
            f"{format_}, {schema}: median ratio {median(each):.2f} (target: 1.1), best "
            f"{min(each):.2f}, worst {max(each):.2f}; smaller in {sum(r < 1 for r in each)}, "
            f"larger in {sum(r > 1 for r in each)}"
        )
