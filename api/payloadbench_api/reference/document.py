"""FastAPI's OpenAPI document, with each route's access rule and the real shape of errors."""

from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import iter_route_contexts

from payloadbench_api.access.rules import DESCRIPTIONS, rules_of
from payloadbench_api.problems import MEDIA_TYPE, Problem

_PROBLEM_REPLY = {
    "description": "A problem, as in RFC 9457.",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def route_rules(app: FastAPI) -> Iterator[tuple[str, str, str]]:
    """Each route's path, method and rule. Raises for a route that has no rule."""
    for route in iter_route_contexts(app.routes):
        # A route may go on to take the caller, but the first rule is the one that admits.
        rule = next(rules_of(route.dependant), None)
        if rule is None:
            raise RuntimeError(f"{route.path} has no access rule: see access/rules.py")
        for method in route.methods or ():
            yield route.path_format or "", method.lower(), rule


def build_document(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes
    )
    schemas = document["components"]["schemas"]
    schemas["Problem"] = Problem.model_json_schema(mode="serialization")
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    document["x-access-rules"] = DESCRIPTIONS
    for path, method, rule in route_rules(app):
        if operation := document["paths"].get(path, {}).get(method):
            operation["x-access"] = rule
            operation["responses"].pop("422", None)
            operation["responses"]["default"] = _PROBLEM_REPLY
            if rule == "public":
                operation.pop("security", None)
    return document
