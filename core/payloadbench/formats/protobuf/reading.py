"""Uploaded .proto files, as a Schema."""

from collections.abc import Collection, Mapping

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.protobuf.bundled import bundled_files
from payloadbench.formats.protobuf.comments import apply_hints
from payloadbench.formats.protobuf.compiler import compile_files, for_runtimes
from payloadbench.formats.protobuf.descriptor_sets import sources_of
from payloadbench.formats.protobuf.descriptors import Descriptors, load, messages_in
from payloadbench.formats.protobuf.layout import lay_out
from payloadbench.formats.protobuf.modelling import definitions_of
from payloadbench.formats.protobuf.workspace import is_configuration, read_workspace
from payloadbench.formats.roots import ranked_roots
from payloadbench.formats.sources import source_text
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
    file_set = compile_files(layout.sources, layout.uploads)
    own = {path: text for path, text in layout.sources.items() if path not in layout.supplied}
    compiled = for_runtimes(file_set)
    descriptors = load(compiled)
    definitions = definitions_of(descriptors)
    apply_hints(file_set, definitions)
    roots = ranked_roots(_candidates(descriptors, own), definitions)
    if not roots:
        raise _no_message(files)
    return Schema(Model(Ref(roots[0]), definitions), "uploaded", own, compiled, roots)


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
