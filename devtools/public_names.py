"""The names that other people's scripts rely on. Once recorded, none may disappear."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from devtools import ROOT
from payloadbench.limits import Limits
from payloadbench.settings import Settings
from payloadbench_cli.main import app

RECORD = ROOT / "devtools" / "public-names.txt"


def record(openapi: Path) -> None:
    names = _recorded() | present_names(openapi)
    RECORD.write_text("".join(f"{name}\n" for name in sorted(names)))


def faults(openapi: Path) -> list[str]:
    return compare(_recorded(), present_names(openapi))


def compare(recorded: set[str], present: set[str]) -> list[str]:
    found = [f"Gone, but promised to users: {name}" for name in sorted(recorded - present)]
    if new := sorted(present - recorded):
        found.append(f"Not yet recorded: {new[0]} ({len(new)} in all). Run `./run generate`.")
    return found


def present_names(openapi: Path) -> set[str]:
    return {
        *api_names(json.loads(openapi.read_text())),
        *_command_names(typer.main.get_command(app), "payloadbench"),
        *_setting_names(),
        *_proto_names(),
    }


def api_names(document: dict[str, Any]) -> Iterator[str]:
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", []):
                yield f"{route} {parameter['name']}"
                yield from _schema_names(
                    parameter.get("schema", {}), f"{route} {parameter['name']}"
                )
            for content in operation.get("requestBody", {}).get("content", {}).values():
                yield from _schema_names(content.get("schema", {}), f"{route} body")
    for name, schema in document["components"]["schemas"].items():
        yield from _schema_names(schema, f"field {name}")


def _schema_names(schema: dict[str, Any], owner: str) -> Iterator[str]:
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{owner}={value}"
    for name, inner in schema.get("properties", {}).items():
        yield f"{owner}.{name}"
        yield from _schema_names(inner, f"{owner}.{name}")
    for inner in (*schema.get("anyOf", []), *schema.get("oneOf", []), schema.get("items")):
        if isinstance(inner, dict):
            yield from _schema_names(inner, owner)


def _command_names(command: Any, words: str) -> Iterator[str]:
    yield f"command {words}"
    for parameter in command.params:
        flags = (*parameter.opts, *parameter.secondary_opts)
        yield from (f"command {words} {flag}" for flag in flags if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command_names(inner, f"{words} {name}")


def _setting_names() -> Iterator[str]:
    for name, field in (Settings.model_fields | Limits.model_fields).items():
        if field.annotation is not Limits:
            yield f"setting {field.validation_alias or f'PAYLOADBENCH_{name.upper()}'}"


def _proto_names() -> Iterator[str]:
    files = [path.name for path in (ROOT / "protos").glob("*.proto")]
    with tempfile.NamedTemporaryFile() as output:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-Iprotos"]
        subprocess.run([*protoc, f"-o{output.name}", *files], cwd=ROOT, check=True)
        descriptors = FileDescriptorSet.FromString(Path(output.name).read_bytes())
    for file in descriptors.file:
        for declared in (*file.message_type, *file.enum_type):
            yield from _member_names(declared, f"proto {file.package}")


def _member_names(declared: Any, owner: str) -> Iterator[str]:
    """`declared` describes a message or an enum."""
    name = f"{owner}.{declared.name}"
    for member in (*getattr(declared, "field", ()), *getattr(declared, "value", ())):
        yield f"{name}.{member.name}={member.number}"
    for inner in (*getattr(declared, "nested_type", ()), *getattr(declared, "enum_type", ())):
        yield from _member_names(inner, name)


def _recorded() -> set[str]:
    return set(RECORD.read_text().splitlines())
