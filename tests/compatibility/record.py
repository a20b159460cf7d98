"""`python -m tests.compatibility.record` stores a backup of the present database format.

Beside it goes what the API told of its contents. Neither file is ever written again.
"""

import gzip
import hashlib
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

from alembic.script import ScriptDirectory

from payloadbench import locations
from tests.support import installation
from tests.support.api import API, get
from tests.support.stack import isolate_environment, run_cli, running_stack, temporary_home

STORED = Path(__file__).parent / "stored"
SERVER_MODE = {"PAYLOADBENCH_PUBLIC_URL": "{url}"}


def present_revision():
    return ScriptDirectory(str(locations.migrations())).get_current_head()


def answer(client, path):
    """JSON without the server's address, or the hash of a download."""
    reply = client.get(API + path)
    assert reply.status_code == 200, f"{path}: {reply.text}"
    if "content-disposition" in reply.headers:
        return hashlib.sha256(reply.content).hexdigest()
    return json.loads(reply.text.replace(str(client.base_url).rstrip("/"), ""))


def paths_of_stored_things(client, made):
    """Verdicts and reports are left out: they are computed, and may be corrected."""
    project, pair = f"/projects/{made.project}", f"?run={made.runs[0]}&run={made.runs[1]}"
    yield from ("/runs", "/users", "/projects", f"{project}/members", f"{project}/keys")
    yield from ("/history/series?name=orders", f"/comparisons/together{pair}")
    yield from (f"/comparisons/shares{pair}", f"/shared/{made.comparison_share}/link")
    yield from (f"/runs/{made.runs[0]}/shares", f"/shared/{made.run_share}")
    for run_id in made.runs:
        path = f"/runs/{run_id}"
        run = get(client, path)
        yield from (f"{path}?samples=true", f"{path}/breakdowns")
        yield from (f"{path}/files/{index}" for index in range(len(run["files"])))
        yield from (f"{path}/schemas/{schema['format']}" for schema in run["schemas"])
        for size in run["sizes"]:
            items = f"&items={size['items']}" if size["items"] else ""
            yield f"{path}/encoded/{size['format']}?message={size['messages'] - 1}{items}"
    for codec in installation.CODECS.split(","):
        yield f"/runs/{made.runs[0]}/timed?codec={codec}"


def record(dump):
    with running_stack(env=SERVER_MODE) as server:
        admin, made = installation.fill(server)
        answers = {path: answer(admin, path) for path in paths_of_stored_things(admin, made)}
        result = run_cli("backup", dump, env=server.env)
        assert result.returncode == 0, result.stderr
    dump.chmod(0o644)
    told = json.dumps({"installation": asdict(made), "answers": answers})
    dump.with_suffix(".json.gz").write_bytes(gzip.compress(told.encode()))


if __name__ == "__main__":
    target = STORED / f"{present_revision()}.dump"
    if target.exists():
        sys.exit(f"{target.name} is already stored.")
    isolate_environment()
    with temporary_home() as home:
        os.environ["PAYLOADBENCH_HOME"] = str(home)
        record(target)
