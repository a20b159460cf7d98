"""Sorts uploaded schema files by language, opening zips, and compiles each language's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from payloadbench.errors import InputError
from payloadbench.formats.base import Schema
from payloadbench.formats.openapi.documents import SUFFIXES, is_spec
from payloadbench.formats.openapi.operations import Operation, operations
from payloadbench.formats.protobuf.descriptor_sets import is_descriptor_set
from payloadbench.formats.registry import DESCRIPTIONS, LANGUAGES
from payloadbench.limits import Limits
from payloadbench.model.paths import listed
from payloadbench.payloads.archives import gunzip, is_clutter, is_zip, unzip
from payloadbench.payloads.text import decode_text, looks_like_text
from payloadbench.payloads.xml_text import undeclared
from payloadbench.prepare.events import Upload

_BUF_FILES = ("buf.yaml", "buf.work.yaml")
_BY_SUFFIX = {
    suffix: language.id
    for language in LANGUAGES.values()
    for suffix in language.suffixes
    if suffix != ".yaml"
}
# For files with no telling name: pasted text, `order.proto.txt`, an Avro schema saved as .json.
_BY_CONTENT = {
    ".xsd": r"(?s)<.*?[\"']http://www\.w3\.org/2001/XMLSchema[\"']",
    ".avsc": r'(?s)[\[{].*"(?:type"\s*:\s*"(?:record|enum|array|map|fixed)"|protocol"\s*:)',
    ".proto": r"(?ms).*^\s*(?:(?:syntax|edition)\s*=|message\s+\w+\s*\{)",
    ".fbs": r"(?ms).*^\s*(?:table\s+\w+[^{\n]*\s*\{|root_type\s)",
    ".capnp": r"(?ms).*^\s*struct\s+\w+[^{\n]*\s*\{.*?\w\s*@\d+\s*:",
    ".thrift": r"(?ms).*^\s*(?:struct|union|exception)\s+\w+\s*\{.*?\d+\s*:",
    ".avdl": r"(?ms).*(?:^|[);])[ \t]*(?:protocol|record)\s+[\w.`]+\s*\{",
}
_ACCEPTED = (
    "Schemas may be .proto, .fbs, .avsc, .avdl, .thrift or .capnp files, XSD, OpenAPI or JSON "
    "Schema, a compiled descriptor set, or a zip of them. With none, one is inferred."
)
_OF_AVRO = re.compile(r'"(?:fields|symbols|types)"\s*:\s*\[|"schema"\s*:\s*"')
_OF_JSON_SCHEMA = re.compile(
    r"""(?:properties|\$ref|\$defs|allOf|oneOf|anyOf)"?\s*:"""
    r"""|type"?\s*:\s*["']?(?:object|integer|number)\b"""
)


def read_schemas(uploads: list[Upload], limits: Limits) -> tuple[dict[str, Schema], list[str]]:
    """A schema for each language that was uploaded, and notes."""
    files, ignored = by_language(uploads, limits)
    if uploads and not files:
        raise _no_schema(uploads, ignored)
    notes = [f"Left out, as they are not schemas: {listed(ignored, 5)}."] if ignored else []
    for id_ in reversed(DESCRIPTIONS):
        if id_ in files and len(files) > 1:
            unused = listed(list(files.pop(id_)), 5)
            notes.append(
                f"Types are taken from the wire format's own schema, and not from {unused}."
            )
    return {id_: LANGUAGES[id_].read(files[id_]) for id_ in LANGUAGES if id_ in files}, notes


def read_operations(uploads: list[Upload], limits: Limits) -> list[Operation]:
    """Those of any OpenAPI documents among the uploads."""
    return operations(by_language(uploads, limits)[0].get("openapi", {}))


def by_language(
    uploads: list[Upload], limits: Limits
) -> tuple[dict[str, dict[str, bytes]], list[str]]:
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    ignored = []
    # Only a reference to it shows that such a file is a part of OpenAPI or a JSON Schema.
    parts: dict[str, bytes] = {}
    count = size = 0
    for path, content in unpacked(uploads, limits):
        count, size = count + 1, size + len(content)
        limits.check("max_schema_files", count, "The number of schema files")
        limits.check("max_schema_bytes", size, "The size of the schema files")
        language, path = _identify(path, content)
        if language is None:
            ignored.append(path)
            parts |= {path: content} if path.lower().endswith(SUFFIXES) else {}
            continue
        if looks_like_text(content) and not is_descriptor_set(content):
            # Old files have Latin-1 in their comments, which no compiler minds.
            content = decode_text(path, undeclared(path, content), "replace").encode()
        # Files that lost their folders may share a name. Imports then tell them apart by content.
        name, copies = PurePosixPath(path), 1
        while files[language].setdefault(path, content) != content:
            copies += 1
            path = str(name.with_stem(f"{name.stem}-{copies}"))
    if all(PurePosixPath(path).name.lower() in _BUF_FILES for path in files["protobuf"]):
        del files["protobuf"]
    if "openapi" in files:
        files["openapi"] |= parts
        ignored = [path for path in ignored if path not in parts]
    return files, ignored


def unpacked(uploads: list[Upload], limits: Limits) -> Iterator[tuple[str, bytes]]:
    for upload in uploads:
        path = upload.name.replace("\\", "/")
        content = gunzip(path, upload.content, limits, "max_schema_bytes")
        if is_zip(content):
            # A zipped project has JSON and YAML of all sorts, which count only for want of others.
            for is_wanted in (_is_wanted, lambda name: name.lower().endswith(SUFFIXES)):
                if found := list(unzip(path, content, is_wanted, limits, "max_schema_bytes")):
                    break
            yield from found
        elif not is_clutter(path):
            yield re.sub(r"(?i)\.gz$", "", path), content


def _by_name(path: str) -> str | None:
    name = PurePosixPath(path.lower())
    return "protobuf" if name.name in _BUF_FILES else _BY_SUFFIX.get(name.suffix)


def _is_wanted(path: str) -> bool:
    # A zipped project also holds binary samples, with the suffixes of descriptor sets.
    return _by_name(path) is not None and not path.lower().endswith((".pb", ".binpb"))


def _identify(path: str, content: bytes) -> tuple[str | None, str]:
    """The file's language, and its path with that language's suffix."""
    if language := _by_name(path):
        return language, path
    if is_descriptor_set(content):
        return "protobuf", f"{path}.desc"
    bare = re.sub(r"(?i)\.txt$", "", path)
    if language := _by_name(bare):
        return language, bare
    if is_spec(path, content):
        return "openapi", bare
    if looks_like_text(content) and PurePosixPath(bare).suffix.lower() in (
        "",
        ".idl",
        ".xml",
        *SUFFIXES,
    ):
        text = decode_text(path, content, "replace").lstrip()[:100_000]
        is_yaml = bare.lower().endswith((".yaml", ".yml"))
        is_data = is_yaml or text.startswith(("{", "["))
        if is_data and _OF_JSON_SCHEMA.search(text) and not _OF_AVRO.search(text):
            return "openapi", bare
        for suffix, form in _BY_CONTENT.items():
            if re.match(form, text) and not is_yaml:
                return _BY_SUFFIX[suffix], bare + suffix
    return None, path


def _no_schema(uploads: list[Upload], ignored: list[str]) -> InputError:
    first = uploads[0]
    finding = f"{listed(ignored or [upload.name for upload in uploads], 5)} holds no schema."
    if not first.content.strip():
        finding = f"{first.name} is empty."
    return InputError("Unreadable schema", f"{finding} {_ACCEPTED}", file=first.name)
