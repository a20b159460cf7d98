"""Real files with known answers, from a `shared` folder beside the repository, if any."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.prepared import prepare_files

SHARED = Path(__file__).resolve().parents[3] / "shared"
CORPUS = SHARED / "corpus"

needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the corpus of other people's files is not beside the repository"
)


@dataclass(frozen=True)
class Check:
    """One upload, and the sizes that it must give or the text that its refusal must hold."""

    id: str
    folder: Path
    spec: dict

    @property
    def payloads(self):
        path = self.folder / self.spec["payload"]
        return {path.name: path.read_bytes()}

    @property
    def schemas(self):
        return {name: (self.folder / name).read_bytes() for name in self.spec.get("schemas", [])}

    def prepare(self, **options):
        options = {"message": self.spec.get("message"), **options}
        return prepare_files(self.payloads, self.schemas, **options)


def checks(finishing_only=False):
    """Empty without the corpus, which pytest reports as a skip."""
    return [
        Check(f"{path.parent.relative_to(CORPUS)}/{index}", path.parent, spec)
        for path in sorted(CORPUS.glob("*/*/case.json"))
        for index, spec in enumerate(json.loads(path.read_text())["checks"])
        if not (finishing_only and "refuse" in spec)
    ]
