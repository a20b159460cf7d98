"""Runs protoc, and turns what it prints into errors with file and line."""

import os
import re
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

from payloadbench.errors import InputError

_TITLE = "The Protobuf schema does not compile"
_LOCATED = re.compile(r"(?P<file>.+?):(?:(?P<line>\d+):(?P<column>\d+):)? (?P<text>.+)")
_LOG_LINE = re.compile(r"WARNING: All log|[IW]\d{4} ")
_STDERR = 2
_stderr_lock = threading.Lock()


def compile_files(sources: Mapping[str, str], names: Mapping[str, str]) -> FileDescriptorSet:
    """Compile a closed set of files, by import path. Errors call them by their `names`.

    The result has imported files before their importers, and keeps the comments.
    """
    with tempfile.TemporaryDirectory(prefix="payloadbench-protoc-") as scratch:
        folder = Path(scratch, "source")
        output = Path(scratch, "descriptors")
        for path, text in sources.items():
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                raise InputError(_TITLE, f"{path} is used as both a file and a folder.") from None
        # Absolute paths, so that no file's name reads as a flag.
        status, printed = _run(
            f"--proto_path={folder}",
            f"--descriptor_set_out={output}",
            "--include_imports",
            "--include_source_info",
            *(str(folder / path) for path in sources),
        )
        if status != 0:
            raise _error(printed.replace(f"{folder}/", ""), names)
        return FileDescriptorSet.FromString(output.read_bytes())


def _run(*arguments: str) -> tuple[int, str]:
    """Call protoc in this process, which is twenty times quicker than starting another."""
    with _stderr_lock, tempfile.TemporaryFile() as printed:
        saved = os.dup(_STDERR)
        os.dup2(printed.fileno(), _STDERR)
        try:
            status = protoc.main(["protoc", *arguments])
        finally:
            os.dup2(saved, _STDERR)
            os.close(saved)
        printed.seek(0)
        return status, printed.read().decode(errors="replace")


def _error(printed: str, names: Mapping[str, str]) -> InputError:
    lines = [
        line
        for line in printed.splitlines()
        if ": warning: " not in line and not _LOG_LINE.match(line)
    ]
    found = [match for line in lines if (match := _LOCATED.fullmatch(line))]
    if not found:
        return InputError(_TITLE, " ".join(lines[:3]) or "protoc failed without saying why.")
    first = next((match for match in found if match["line"]), found[0])
    file = names.get(first["file"], first["file"])
    if not first["line"]:
        return InputError(_TITLE, f"{file}: {first['text']}", file=file)
    line, column = int(first["line"]), int(first["column"])
    detail = f"{file}, line {line}: {first['text']}"
    return InputError(_TITLE, detail, file=file, line=line, column=column)


def for_runtimes(file_set: FileDescriptorSet) -> bytes:
    """The descriptors without their comments, in a form that the libraries will load."""
    bare = FileDescriptorSet(file=file_set.file)
    for file in bare.file:
        file.ClearField("source_code_info")
        messages = list(file.message_type)
        for message in messages:
            messages += message.nested_type
            names = [name for field in message.field for name in {field.name, field.json_name}]
            # protoc only warns of foo_bar beside fooBar in proto2, while upb refuses the file.
            if len(set(names)) < len(names):
                message.options.deprecated_legacy_json_field_conflicts = True
    return bare.SerializeToString()
