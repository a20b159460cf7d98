"""An OpenAPI document's operations, with their JSON bodies."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from payloadbench.errors import InputError
from payloadbench.formats.openapi.documents import Documents, Node, is_api, items, part
from payloadbench.formats.openapi.documents import is_spec as is_spec
from payloadbench.model.types import Document

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace")


@dataclass(frozen=True)
class Operation:
    method: str
    # With the first server's path before it, as in "/v1/orders/{orderId}".
    route: str
    # What to give as `message` for its JSON body. The response is the first that is a success.
    request: str | None
    response: str | None


@dataclass(frozen=True)
class Body:
    name: str
    schema: Node
    examples: list[Document]


def operations(files: Mapping[str, bytes]) -> list[Operation]:
    return [operation for operation, _ in with_bodies(Documents(files))]


def with_bodies(documents: Documents) -> Iterator[tuple[Operation, list[Body]]]:
    for top in filter(is_api, documents.tops.values()):
        for path, node in part(top, "paths").items():
            item = _followed(documents, node) if path.startswith("/") else {}
            for method in filter(item.__contains__, _METHODS):
                spec, label = part(item, method), f"{method.upper()} {path}"
                asked = [_followed(documents, each) for each in items(spec, "parameters")]
                sent = [each for each in asked if each.get("in") == "body"]
                replies = part(spec, "responses")
                codes = sorted(code for code in replies if code.startswith("2")) or ["default"]
                request = _body(documents, f"{label} request", [spec.get("requestBody"), *sent])
                response = _body(documents, label, list(map(replies.get, codes)))
                route = _base_path(spec, item, top) + path
                names = (body.name if body else None for body in (request, response))
                bodies = [body for body in (response, request) if body]
                yield Operation(method.upper(), route, *names), bodies


def _followed(documents: Documents, node: Document) -> Node:
    """A broken reference is reported if its body is asked for, and spoils no other."""
    with suppress(InputError):
        return documents.followed(node)
    return {"schema": node}


def _body(documents: Documents, name: str, holders: list[Document]) -> Body | None:
    for holder in (_followed(documents, each) for each in holders):
        content = part(holder, "content")
        kinds = sorted(content, key=lambda kind: "json" not in kind.lower())
        media = [part(content, kind) for kind in kinds if re.search(r"(?i)json|\*/\*", kind)]
        # Swagger 2 has no media types between a body and its schema.
        for each in (each for each in [*media, holder] if part(each, "schema")):
            named = (_followed(documents, found) for found in part(each, "examples").values())
            examples = [*(found.get("value") for found in named), each.get("example")]
            examples.append(part(each, "examples").get("application/json"))
            return Body(name, each["schema"], [found for found in examples if found is not None])
    return None


def _base_path(*levels: Node) -> str:
    server = part(next((each for level in levels for each in items(level, "servers")), None))
    url = re.sub(
        r"\{([^{}]*)\}",
        lambda name: str(part(server, "variables", name[1]).get("default", name[0])),
        str(server.get("url", levels[-1].get("basePath", ""))),
    )
    path = re.sub(r"^(?:[^/]*//)?[^/]*", "", url)
    return path.rstrip("/")
