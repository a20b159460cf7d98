"""The commands `deliveries` and `dictionary`."""

from typing import Any
from urllib.parse import quote

import httpx

from payloadbench.analysis import wording
from payloadbench.delivery.types import WAYS, Deliveries, Way
from payloadbench.exports.document import Document, Section, Table
from payloadbench.exports.markdown import to_markdown
from payloadbench.run import Run
from payloadbench_cli.client import screen
from payloadbench_cli.client.server import Server, run_id


def show(server: Server, run: str, style: str, **options: Any) -> None:
    path = f"/runs/{run_id(run)}"
    answer = _worked_out(server, f"{path}/deliveries", **options)
    if style == "json":
        print(answer.text)
        return
    found = Deliveries.model_validate_json(answer.content)
    document = _document(Run.model_validate_json(server.get(path).content), found)
    if style == "markdown":
        print(to_markdown(document))
    else:
        screen.show(document)


def dictionary(
    server: Server, run: str, format_id: str, payload: str | None, items: int | None
) -> bytes:
    path = f"/runs/{run_id(run)}/dictionaries/{quote(format_id.strip().lower(), safe='')}"
    return _worked_out(server, path, payload=payload, items=items).content


def _worked_out(server: Server, path: str, **params: Any) -> httpx.Response:
    while (answer := server.get(path, **params, wait=10)).status_code == httpx.codes.ACCEPTED:
        server.check_deadline("the deliveries")
    return answer


def _document(run: Run, found: Deliveries) -> Document:
    figures = {(r.payload, r.items, r.format, r.way): r.bytes_per_message for r in found.items}
    sections = []
    for point in dict.fromkeys((row.payload, row.items) for row in found.items):
        sizes = [size for size in run.sizes if (size.payload, size.items) == point]
        names = [
            wording.marked(wording.format_label(size.format), size.fidelity == "lossy")
            for size in sizes
        ]
        rows = []
        for way in WAYS:
            cells = [figures.get((*point, size.format, way)) for size in sizes]
            if any(cell is not None for cell in cells):
                rows.append([_name(way), *("" if c is None else f"{c:,.1f}" for c in cells)])
        reasons = [skip.reason for skip in found.skipped if (skip.payload, skip.items) == point]
        title, table = wording.point_label(*point), Table(["Sent", *names], rows)
        sections.append(Section(title, points=list(dict.fromkeys(reasons)), table=table))
    headline = "Bytes a message, framing included." if sections else "This run has no sizes."
    return Document(run.name, [], headline, caveats=found.notes, sections=sections)


def _name(way: Way) -> str:
    return " ".join(str(part) for part in way if part not in (None, "none"))
