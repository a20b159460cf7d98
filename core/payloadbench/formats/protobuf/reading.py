"""Uploaded .proto files, as a Schema."""

import re
from collections.abc import Collection, Mapping

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.bundled import bundled_files
from payloadbench.formats.protobuf.comments import apply_hints
from payloadbench.formats.protobuf.compiler import compile_files, for_runtimes
from payloadbench.formats.protobuf.descriptor_sets import sources_of
from payloadbench.formats.protobuf.descriptors import Descriptors, load, messages_in
from payloadbench.formats.protobuf.layout import Layout, lay_out
from payloadbench.formats.protobuf.modelling import definitions_of
from payloadbench.formats.protobuf.options import may_give_options, without_options
from payloadbench.formats.protobuf.workspace import is_configuration, read_workspace
from payloadbench.formats.roots import ranked_roots
from payloadbench.formats.sources import missing_file, source_text
from payloadbench.model.paths import listed
from payloadbench.model.types import Model, Ref


def read(files: Mapping[str, bytes]) -> Schema:
    workspace = read_workspace({name: files[name] for name in files if is_configuration(name)})
    texts: dict[str, str] = {}
    for name, content in files.items():
        if name.lower().endswith(".proto"):
            if workspace.includes(name):
                texts[name] = source_text(name, content)
        elif not is_configuration(name):
            # A file that was uploaded as text too is taken as that.
            texts = sources_of(name, content) | texts
    if not texts:
        raise _no_message(files)
    layout = lay_out(texts, workspace.roots)
    file_set = _compile(layout, texts)
    own = {path: text for path, text in layout.sources.items() if path not in layout.supplied}
    compiled = for_runtimes(file_set)
    descriptors = load(compiled)
    definitions = definitions_of(descriptors)
    apply_hints(file_set, definitions)
    roots = ranked_roots(_candidates(descriptors, own), definitions)
    if not roots:
        raise _no_message(files)
    note = (
        f"The Protobuf schema imports {listed(list(layout.missing))}, which the upload lacks. No "
        "type comes from there, so custom options were left out. The bytes do not depend on them."
    )
    model = Model(Ref(roots[0]), definitions)
    return Schema(model, "uploaded", own, compiled, roots, notes=(note,) * bool(layout.missing))


def _compile(layout: Layout, texts: Mapping[str, str]) -> FileDescriptorSet:
    if not layout.missing:
        return compile_files(layout.sources, layout.uploads)
    for path, importers in layout.missing.items():
        if not may_give_options(path, [texts.get(name, "") for name in importers]):
            raise missing_file(path, *next(iter(importers.items())))
    sources = {
        path: text if path in layout.supplied else without_options(text, layout.missing)
        for path, text in layout.sources.items()
    }
    try:
        return compile_files(sources, layout.uploads)
    except InputError as error:
        if undefined := re.search(r'"([\w.]+)"(?= is not defined| is resolved to)', error.detail):
            raise _missing_type(undefined[1], error, layout.missing) from None
        raise


def _missing_type(name: str, use: InputError, missing: dict[str, dict[str, int]]) -> InputError:
    """Blames the import whose path is most like the type's name."""
    words = re.findall(r"[a-z]+", re.sub(r"(?=[A-Z])", " ", name).lower())

    def likelihood(path: str) -> tuple[bool, int, bool]:
        alike = sum(word in path.lower() for word in words if len(word) > 1)
        return use.file in missing[path], alike, not may_give_options(path, [])

    path = max(missing, key=likelihood)
    importer = use.file if use.file and use.file in missing[path] else next(iter(missing[path]))
    error = missing_file(path, importer, missing[path][importer])
    detail = f'{error.detail} No uploaded file defines "{name}" ({use.file}, line {use.line}).'
    if others := [other for other in missing if other != path]:
        detail += f" Also missing: {listed(others)}."
    return InputError(error.title, detail, file=error.file, line=error.line)


def _no_message(names: Collection[str]) -> InputError:
    return InputError(
        "The Protobuf schema has no message",
        f"No message is defined in {', '.join(list(names)[:5])}.",
        file=next(iter(names), None),
    )


def _candidates(descriptors: Descriptors, uploaded: Collection[str]) -> list[str]:
    """The user's own messages. Copies of bundled files count only when there is nothing else."""
    files = [file for file in descriptors.files if file.name in uploaded]
    own = [file for file in files if file.name not in bundled_files()]
    names = [message.full_name for file in own for message in messages_in(file)]
    return names or [message.full_name for file in files for message in messages_in(file)]
