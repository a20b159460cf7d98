"""Gives each uploaded file the path by which the others import it.

Uploads lose folders (a file picker) or gain them (a zip, a workspace), and protoc forgives neither.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from payloadbench.errors import InputError
from payloadbench.formats.protobuf.bundled import WELL_KNOWN_FOLDER, bundled_files, bundled_text
from payloadbench.formats.protobuf.outline import outline

# protoc overflows its stack on an option's value that nests without end.
_MAX_NESTING = 100
_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 800
# What browsers and the API add to the second file of one name.
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|-\d+)(?=\.proto$)")
_UNUSABLE = re.compile(r"[\x00-\x1f\\]")


@dataclass(frozen=True)
class Layout:
    # Text by import path, bundled files included.
    sources: dict[str, str]
    # The upload's name, by import path.
    uploads: dict[str, str]
    # Import paths that no upload fills.
    supplied: frozenset[str]
    # Imports that were neither uploaded nor supplied: the line in each upload that asks for one.
    missing: dict[str, dict[str, int]]


def lay_out(texts: Mapping[str, str], module_roots: Sequence[str] = ()) -> Layout:
    return _Resolver(texts, module_roots).resolve()


class _Resolver:
    def __init__(self, texts: Mapping[str, str], module_roots: Sequence[str]) -> None:
        self._texts = texts
        self._outlines = {name: outline(text) for name, text in texts.items()}
        self._roots = set(module_roots)
        self._by_base: dict[str, list[str]] = defaultdict(list)
        for name in texts:
            base = _parts(name)[-1]
            for spelling in {base, _COPY_MARK.sub("", base)}:
                self._by_base[spelling].append(name)
        self._sources: dict[str, str] = {}
        self._paths: dict[str, str] = {}
        self._supplied: set[str] = set()
        self._missing: dict[str, dict[str, int]] = {}

    def resolve(self) -> Layout:
        for name, found in self._outlines.items():
            if found.nesting > _MAX_NESTING:
                detail = f"{name} nests brackets more than {_MAX_NESTING} deep."
                raise InputError("The Protobuf schema nests too deeply", detail, file=name)
        wanted = [
            (path, name, line)
            for name, found in self._outlines.items()
            for path, line in found.imports.items()
        ]
        # Sure matches go first, so that a guess cannot take a file from its rightful importer.
        wanted.sort(key=lambda want: not any(_ends_with(n, want[0]) for n in self._named(want[0])))
        for path, importer, line in wanted:
            self._provide(path, importer, line)
        for name in self._texts:
            if name not in self._paths and not self._is_copy(name):
                self._place(name, self._own_path(name))
        # One importer's guess may fail where another's does not.
        missing = {path: by for path, by in self._missing.items() if path not in self._sources}
        uploads = {path: name for name, path in self._paths.items()}
        return Layout(self._sources, uploads, frozenset(self._supplied), missing)

    def _provide(self, path: str, importer: str, line: int) -> None:
        if path in self._sources:
            return
        if path != _safe(path):
            raise InputError(
                "Import not allowed",
                f'{importer}, line {line}, imports "{path}". An import is a path inside the '
                'upload, with forward slashes and without "." or "..".',
                file=importer,
                line=line,
            )
        name = self._best_match(path, importer)
        if name is not None and name in self._paths:
            # One file imported by two paths would define everything twice.
            self._sources[path] = f'syntax = "proto3";\n\nimport public "{self._paths[name]}";\n'
        elif name is not None:
            self._place(name, path)
        elif path in bundled_files():
            self._supplied.add(path)
            self._supply(path)
        else:
            self._missing.setdefault(path, {})[importer] = line

    def _place(self, name: str, path: str) -> None:
        self._paths[name] = path
        if path.startswith(WELL_KNOWN_FOLDER) and path in bundled_files():
            # The compiler and every runtime depend on their own version of these.
            self._supply(path)
        else:
            self._sources[path] = self._texts[name]

    def _supply(self, path: str) -> None:
        self._sources[path] = bundled_text(path)
        for imported, line in outline(self._sources[path]).imports.items():
            self._provide(imported, path, line)

    def _named(self, path: str) -> list[str]:
        return self._by_base.get(_parts(path)[-1], [])

    def _best_match(self, path: str, importer: str) -> str | None:
        def rank(name: str) -> tuple[int, ...]:
            return (
                any(name == root + path for root in self._roots),
                _ends_with(name, path) and "/" in path,
                self._package_fits(name, path),
                _in_common(_parts(name)[::-1], _parts(path)[::-1]),
                name == path and "/" in path,
                _in_common(_parts(name)[:-1], _parts(importer)[:-1]),
                name.endswith(path),
                -len(name),
            )

        names = [n for n in self._named(path) if n != importer and self._could_be(n, path)]
        if not names and importer == path:
            return importer
        return max(names, key=rank, default=None)

    def _could_be(self, name: str, path: str) -> bool:
        if _ends_with(name, path):
            return True
        if path in bundled_files():
            # Somebody's own status.proto is not google/rpc/status.proto.
            return self._package_fits(name, path)
        if name in self._paths:
            return _ends_with(path, self._paths[name]) or _ends_with(self._paths[name], path)
        return _parts(name)[-1] == _parts(path)[-1] or self._package_fits(name, path)

    def _package_fits(self, name: str, path: str) -> bool:
        package = self._outlines[name].package
        return bool(package) and _ends_with(path.rpartition("/")[0], package.replace(".", "/"))

    def _is_copy(self, name: str) -> bool:
        """Whether this is another module's copy of a file that already has its place."""
        if self._usual_path(name) in bundled_files():
            return self._usual_path(name) in self._sources
        twins = (other for other in self._named(name) if other in self._paths)
        return any(self._texts[other] == self._texts[name] for other in twins)

    def _usual_path(self, name: str) -> str:
        return f"{self._outlines[name].package.replace('.', '/')}/{_parts(name)[-1]}"

    def _own_path(self, name: str) -> str:
        """The path of a file that nothing imports: under the same root as its neighbours."""
        if self._usual_path(name) in bundled_files():
            return self._usual_path(name)
        roots = self._roots | {
            other.removesuffix(path)
            for other, path in self._paths.items()
            if other.endswith("/" + path)
        }
        root = max((root for root in roots if name.startswith(root)), key=len, default="")
        stem = re.sub(r"(?i)\.proto$", "", _safe(name.removeprefix(root)))
        path, copies = f"{stem}.proto", 1
        while path in self._sources:
            copies += 1
            path = f"{stem}_{copies}.proto"
        return path


def _parts(path: str) -> list[str]:
    return unicodedata.normalize("NFC", path).casefold().replace("\\", "/").split("/")


def _in_common(first: list[str], second: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def _ends_with(path: str, tail: str) -> bool:
    return _parts(path)[-len(_parts(tail)) :] == _parts(tail)


def _safe(path: str) -> str:
    """A path that stays inside the folder it is joined to, and that a file system accepts."""
    parts = [part for part in _UNUSABLE.sub("/", path).split("/") if part not in ("", ".", "..")]
    sizes = [len(part.encode()) for part in parts]
    if not parts or max(sizes) > _MAX_NAME_BYTES - 10 or sum(sizes) > _MAX_PATH_BYTES:
        return "schema.proto"
    return "/".join(parts)
