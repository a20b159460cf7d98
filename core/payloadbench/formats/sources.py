"""Finding the uploaded file that an import or include means.

Uploads lose their folders or gain a prefix, so paths are compared from their ends. The search
never touches the disk: an import can reach nothing but the upload.
"""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from payloadbench.errors import InputError


class Sources:
    """The paths of one upload's schema files."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._by_name[_folded(path)[-1]].append(path)

    def find(self, wanted: str, importer: str, line: int | None = None) -> str | None:
        """The upload that `importer` means by `wanted`, or None if there is none.

        Raises `InputError` when several fit equally well.
        """
        candidates = self._by_name.get(_folded(wanted)[-1], [])
        ranks = {path: _rank(path, wanted, importer) for path in candidates}
        # common/types.x, importing vendor/types.x, does not mean itself.
        if importer in ranks and not ranks[importer][0]:
            del ranks[importer]
        if not ranks:
            return None
        top = max(ranks.values())
        best = [path for path, rank in ranks.items() if rank == top]
        if len(best) > 1:
            raise InputError(
                "Ambiguous schema file",
                f'{importer} asks for "{wanted}", which could be {" or ".join(best)}. '
                "Upload the files in their folders, or leave one out.",
                file=importer,
                line=line,
            )
        return best[0]

    def require(self, wanted: str, importer: str, line: int | None = None) -> str:
        """As `find`, but a file that was not uploaded is an error."""
        found = self.find(wanted, importer, line)
        if found is None:
            raise missing_file(wanted, importer, line)
        return found


def missing_file(wanted: str, importer: str, line: int | None = None) -> InputError:
    return InputError(
        "Missing schema file",
        f'{importer} needs "{wanted}", which is not among the uploaded files. Upload it too.',
        file=importer,
        line=line,
    )


def source_text(path: str, content: bytes) -> str:
    """A schema file's text, refusing what a compiler would cut short or misread."""
    if b"\0" in content:
        raise InputError("Not a schema", f"{path} holds binary data, not text.", file=path)
    return content.decode(errors="replace")


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _parts(path: str) -> list[str]:
    # macOS stores accents decomposed, while editors write them composed.
    return posixpath.normpath(unicodedata.normalize("NFC", path).replace("\\", "/")).split("/")


def _folded(path: str) -> list[str]:
    return [part.casefold() for part in _parts(path)]


def _rank(path: str, wanted: str, importer: str) -> tuple[bool, bool, int, bool, int, int]:
    """Higher is better: beside the importer, the exact path, the longest ending, the nearest."""
    parts, asked, home = _folded(path), _folded(wanted), _folded(importer)[:-1]
    return (
        parts == _folded("/".join([*home, *asked])),
        parts == asked,
        _shared(parts[::-1], asked[::-1]),
        _parts(path)[-1] == _parts(wanted)[-1],
        _shared(parts[:-1], home),
        -len(parts),
    )


def _shared(first: list[str], second: list[str]) -> int:
    count = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        count += 1
    return count
