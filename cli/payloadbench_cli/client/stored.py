"""The commands about runs that the server already has: compare, export and list."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from payloadbench.analysis.comparison.types import Comparison
from payloadbench.analysis.gate.types import GateRequest, Rules
from payloadbench.analysis.question import Question
from payloadbench.errors import InputError
from payloadbench.exports.document import Table
from payloadbench.exports.markdown import markdown_table
from payloadbench.run import Run
from payloadbench_cli.client import screen, waiting
from payloadbench_cli.client.flags import Settings, validated
from payloadbench_cli.client.outcome import Outcome
from payloadbench_cli.client.server import Server, run_id

_PAGE = 100
_KINDS = {"html": "html", "htm": "html", "csv": "csv", "json": "json"}


def compare(server: Server, base: str, head: str, rules: Settings) -> Outcome:
    base, head = run_id(base), run_id(head)
    # Looking at two runs must not replace the gate that CI left on the run's page.
    request = GateRequest(base=base, rules=validated(Rules, rules, "option"), remember=False)
    run = waiting.finished(server, Run.model_validate_json(server.get(f"/runs/{head}").content))
    gate = waiting.decided(server, run, request)
    compared = server.get("/compare", base=base, head=head)
    return Outcome(run, gate, Comparison.model_validate_json(compared.content))


def export(
    server: Server, runs: list[str], kind: str | None, output: Path | None, question: Question
) -> None:
    kind = _KINDS.get(kind or (output.suffix[1:].lower() if output else ""), "md")
    first, *others = ids = [run_id(run) for run in runs]
    asked = question.model_dump(exclude_unset=True)
    if others and asked:
        raise InputError("Invalid option", "A comparison has no verdict to ask. Export one run.")
    if others:
        content = server.get(f"/comparisons/exports/{kind}", run=ids).content
    else:
        content = server.get(f"/runs/{first}/exports/{kind}", **asked).content
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def list_runs(server: Server, filters: dict[str, str | None], limit: int, style: str) -> None:
    runs: list[dict[str, Any]] = []
    cursor = None
    while len(runs) < limit:
        size = min(limit - len(runs), _PAGE)
        page = server.get("/runs", **filters, limit=size, cursor=cursor).json()
        runs += page["items"]
        if not (cursor := page["next"]):
            break
    rows = [
        [
            run["id"],
            run["name"],
            run["status"],
            run["branch"] or "",
            (run["commit"] or "")[:8],
            f"{datetime.fromisoformat(run['created_at']).astimezone(UTC):%Y-%m-%d %H:%M}",
        ]
        for run in runs
    ]
    table = Table(["Id", "Name", "Status", "Branch", "Commit", "Created (UTC)"], rows, 6)
    if style == "json":
        print(json.dumps({"items": runs}, indent=2))
    elif style == "markdown":
        print(markdown_table(table))
    elif runs:
        screen.show_table(table)
    else:
        print("No runs.")
