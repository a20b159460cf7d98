"""Runs capnp in a scratch folder, where a schema's imports reach nothing but the upload."""

import hashlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from payloadbench.errors import InputError, PayloadbenchError
from payloadbench.formats.sources import Sources, line_at, missing_file
from payloadbench.model.names import Namer, snake_case

_TIMEOUT_SECONDS = 120
_STRING = r'"(?:\\.|[^"\\\n])*+"'
# Comments and strings are matched so that nothing inside them is.
_STATEMENT = re.compile(
    rf"""[#`].* | {_STRING} | (?P<id>@\s*(?:0x\w{{16}}|\d{{19,20}})\s*;)
    | \b(?P<verb>import|embed)(?:\s|\#.*)*+(?P<path>{_STRING})""",
    re.VERBOSE,
)
_ERROR = re.compile(r"^(\w+\.capnp):(\d+)[-:\d]* error: (.*)", re.MULTILINE)
# The files of other languages' generators only declare annotations, which change no byte.
_ANNOTATIONS = {
    "go.capnp": "package import doc tag notag:Void customtype name",
    "java.capnp": "package outerClassname",
    "rust.capnp": "name parentModule option:Void",
    "csharp.capnp": "namespace name nullableEnable:Bool emitNullableDirective:Bool",
}


class ToolError(Exception):
    """What capnp printed, or why it printed nothing."""


class Workspace:
    """Uploaded files under names of ours, with their imports rewritten to match."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._sources = Sources(texts)
        namer = Namer()
        # A file that was uploaded twice would declare its ID twice.
        by_text: dict[str, str] = {}
        for path, text in texts.items():
            if text not in by_text:
                by_text[text] = namer.claim(snake_case(PurePosixPath(path).stem, "file")) + ".capnp"
        self.names = {path: by_text[text] for path, text in texts.items()}
        self.files: dict[str, str] = {}
        for path, text in texts.items():
            self.files[self.names[path]] = self._rewritten(path, re.sub("\r(?!\n)", "\n", text))

    def compile(self) -> bytes:
        """The CodeGeneratorRequest that capnp would hand to a generator."""
        try:
            return self.run(["compile", "-o-"], list(dict.fromkeys(self.names.values())))
        except ToolError as error:
            title, paths = "The Cap'n Proto schema does not compile", self.names.items()
            found = _ERROR.search(str(error))
            path = next((path for path, name in paths if found and name == found[1]), None)
            if not found or not path:
                raise InputError(title, str(error)[:300]) from None
            detail = f"{path}, line {found[2]}: {found[3]}"
            raise InputError(title, detail, file=path, line=int(found[2])) from None

    def run(self, command: Sequence[str], arguments: Sequence[str], given: bytes = b"") -> bytes:
        with tempfile.TemporaryDirectory(prefix="capnp-") as folder:
            for name, text in self.files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            imports = ["--no-standard-import", f"--import-path={includes()}"]
            try:
                done = subprocess.run(
                    ["capnp", *command, *imports, *arguments],
                    cwd=folder,
                    input=given,
                    capture_output=True,
                    timeout=_TIMEOUT_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise ToolError(f"capnp took over {_TIMEOUT_SECONDS} seconds.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip() if done.returncode > 0 else ""
            raise ToolError(said or "capnp crashed. Its input may be nested too deeply.")
        return done.stdout

    def _rewritten(self, path: str, text: str) -> str:
        def rewrite(found: re.Match[str]) -> str:
            if not found["verb"]:
                return found[0]
            wanted, line = found["path"][1:-1], line_at(text, found.start())
            if found["verb"] == "embed":
                raise InputError(
                    "The Cap'n Proto schema cannot be measured",
                    f'{path}, line {line}: "{wanted}" cannot be embedded. Write its value instead.',
                    file=path,
                    line=line,
                )
            return f'{found[0].removesuffix(found["path"])}"{self._import(wanted, path, line)}"'

        # A pasted snippet often lacks the file's ID, on which no byte depends.
        has_id = any(found["id"] for found in _STATEMENT.finditer(text))
        return _STATEMENT.sub(rewrite, text) + f"\n{file_id(self.names[path])}\n" * (not has_id)

    def _import(self, wanted: str, importer: str, line: int) -> str:
        # Its own come first: an uploaded copy would clash with the one that the others import.
        is_standard = re.fullmatch(r"/capnp/(?:compat/)?[\w+-]+\.capnp", wanted)
        if is_standard and (includes() / wanted[1:]).is_file():
            return wanted
        if found := self._sources.find(wanted.lstrip("/"), importer, line):
            return self.names[found]
        name = PurePosixPath(wanted).name
        if name not in _ANNOTATIONS:
            raise missing_file(wanted, importer, line)
        declared = (each.partition(":") for each in _ANNOTATIONS[name].split())
        lines = [f"annotation {label}(*) :{type_ or 'Text'};" for label, _, type_ in declared]
        self.files[f"_{name}"] = "\n".join([file_id(f"_{name}"), *lines])
        return f"_{name}"


def file_id(seed: str) -> str:
    digest = hashlib.sha256(seed.encode()).digest()
    return f"@{int.from_bytes(digest[:8]) | 1 << 63:#x};"


def includes() -> Path:
    program = shutil.which("capnp")
    if program is None:
        raise PayloadbenchError(
            "capnp is missing", "Cap'n Proto needs capnp. `payloadbench setup` installs it."
        )
    return Path(program).resolve().parents[1] / "include"
