"""Runs flatc in a scratch folder, on files whose names are ours and never the user's."""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from payloadbench.errors import InputError, PayloadbenchError
from payloadbench.formats.flatbuffers.declarations import Declarations, scan, with_includes
from payloadbench.formats.sources import Sources

_TIMEOUT_SECONDS = 120
# flatc starts a file again after each include, by recursion, and a thousand of them crash it.
_MOST_INCLUDES = 32
_SCRATCH_NAME = r"(?:[^\s:]*/)?(upload\d+\.\w+|all\d*\.fbs)"
_ERROR = re.compile(rf"{_SCRATCH_NAME}:(\d+): ?\d+: error: (.*)")
_FIRST_USE = re.compile(rf", originally at: {_SCRATCH_NAME}:(\d+)")


class FlatcError(Exception):
    def __init__(self, output: str, uploads: Mapping[str, str]) -> None:
        """`uploads` gives the user's name for each scratch file."""
        self.file: str | None = None
        self.line: int | None = None
        reason = output.strip().rpartition("error:")[2].strip() or "flatc stopped without a reason"
        if found := _ERROR.search(output):
            place = _FIRST_USE.search(found[3]) or found
            reason = _FIRST_USE.sub("", found[3])
            if place[1] in uploads:
                self.file, self.line = uploads[place[1]], int(place[2])
        self.reason = re.sub(_SCRATCH_NAME, lambda name: uploads.get(name[1], "the schema"), reason)
        super().__init__(self.reason)

    def as_input_error(self, title: str) -> InputError:
        place = f"{self.file}, line {self.line}: " if self.file else ""
        return InputError(title, place + self.reason, file=self.file, line=self.line)


def compile_schema(texts: Mapping[str, str]) -> bytes:
    """One .bfbs of all the files, with the root and identifier of the outermost."""
    sources = Sources(texts)
    declared = {path: scan(text) for path, text in texts.items()}
    includes = {
        path: {wanted: _included(sources, wanted, path, line) for wanted, line in each.includes}
        for path, each in declared.items()
    }
    # A file that was uploaded twice would define its types twice.
    by_text: dict[str, str] = {}
    scratch = {path: by_text.setdefault(texts[path], f"upload{len(by_text)}.fbs") for path in texts}
    files = {
        scratch[path]: with_includes(
            text, {w: scratch[p] for w, p in includes[path].items()}.__getitem__
        )
        for path, text in texts.items()
    }
    included = {path for each in includes.values() for path in each.values()}
    order = sorted(texts, key=lambda path: (path in included, not declared[path].root, path))
    names = list(dict.fromkeys(scratch[path] for path in order))
    groups = {
        f"all{at}.fbs": _umbrella(names[at : at + _MOST_INCLUDES], ())
        for at in range(0, len(names), _MOST_INCLUDES)
    }
    files |= groups | {"all.fbs": _umbrella(list(groups), [declared[path] for path in order])}
    try:
        return run(
            ["--binary", "--schema", "--bfbs-builtins", "all.fbs"],
            {name: text.encode() for name, text in files.items()},
            {name: path for path, name in scratch.items()},
        )
    except FlatcError as error:
        if len(texts) > 1 and error.reason.startswith(("datatype already", "enum already")):
            error.reason += ". The files are compiled together, so upload one version of each"
        raise error.as_input_error("The FlatBuffers schema does not compile") from None


def run(arguments: Sequence[str], files: Mapping[str, bytes], uploads: Mapping[str, str]) -> bytes:
    """The one file that flatc writes."""
    with tempfile.TemporaryDirectory(prefix="flatc-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        try:
            done = subprocess.run(
                ["flatc", "--no-warnings", "-o", "out", *arguments],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_TIMEOUT_SECONDS,
            )
        except FileNotFoundError:
            raise PayloadbenchError(
                "flatc is missing", "FlatBuffers needs flatc. `payloadbench setup` installs it."
            ) from None
        except subprocess.TimeoutExpired:
            raise FlatcError(f"flatc took over {_TIMEOUT_SECONDS} seconds", uploads) from None
        written = next(Path(folder).glob("out/*"), None)
        if done.returncode or written is None:
            raise FlatcError(done.stdout.decode(errors="replace"), uploads)
        return written.read_bytes()


def _included(sources: Sources, wanted: str, importer: str, line: int) -> str:
    """A file may include itself, which after its folder is lost looks like a missing file."""
    if PurePosixPath(wanted).name == PurePosixPath(importer).name:
        return sources.find(wanted, importer, line) or importer
    return sources.require(wanted, importer, line)


def _umbrella(names: Sequence[str], declared: Sequence[Declarations]) -> str:
    """flatc forgets the root and identifier of an included file, so they are said again."""
    lines = [f'include "{name}";' for name in names]
    if main := next((each for each in declared if each.root), None):
        lines += [f"namespace {main.namespace};", f"root_type {main.root};"]
        if main.identifier:
            lines.append(f'file_identifier "{main.identifier}";')
    return "\n".join(lines)
