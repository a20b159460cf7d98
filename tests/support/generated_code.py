"""Getting a run's generated code through the API."""

import io
import zipfile

from tests.support.api import API, get, post
from tests.support.stack import eventually


def code_state(client, run_id, target):
    listed = get(client, f"/runs/{run_id}/generated-code")["items"]
    return next(each for each in listed if each["target"] == target)


def request_code(client, run_id, target):
    """The state in which the request ends."""
    post(client, f"/runs/{run_id}/generated-code/{target}")
    eventually(
        lambda: code_state(client, run_id, target)["status"] != "generating", "code was generated"
    )
    return code_state(client, run_id, target)


def generated_files(client, run_id, target):
    state = request_code(client, run_id, target)
    assert state["status"] == "ready", state
    reply = client.get(f"{API}/runs/{run_id}/generated-code/{target}/download")
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
