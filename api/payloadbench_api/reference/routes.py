"""The reference page is plain HTML, so it needs no scripts and no network."""

import json
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from payloadbench_api.access.rules import PUBLIC

router = APIRouter(dependencies=[PUBLIC], include_in_schema=False)


@router.get("/openapi.json")
def openapi(request: Request) -> JSONResponse:
    return JSONResponse(request.app.openapi())


@router.get("/docs")
def reference(request: Request) -> HTMLResponse:
    document = request.app.openapi()
    groups: dict[str, list[dict[str, Any]]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            group = groups.setdefault(operation.get("tags", ["Other"])[0], [])
            group.append({**operation, "path": path, "method": method.upper()})
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    templates.filters.update(type=_type, prose=_prose)
    return HTMLResponse(templates.get_template("page.html.j2").render(api=document, groups=groups))


def _type(schema: dict[str, Any]) -> Markup:
    if reference := schema.get("$ref"):
        return Markup('<a href="#type-{0}">{0}</a>').format(reference.rpartition("/")[2])
    if choices := schema.get("anyOf"):
        return Markup(" | ").join(map(_type, choices))
    if values := schema.get("enum"):
        return Markup(" | ").join(map(json.dumps, values))
    if items := schema.get("items"):
        return Markup("list of {}").format(_type(items))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return Markup("map of {}").format(_type(values))
    return Markup.escape(schema.get("format") or schema.get("type", "any"))


def _prose(text: str) -> Markup:
    """Docstrings mark code with backticks."""
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(text.split("`"))
    )
