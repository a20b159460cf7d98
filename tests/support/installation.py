"""Fills a server with one of everything that a team stores, through the API."""

import json
from dataclasses import dataclass

from payloadbench import locations
from tests.support.api import API, get, join, post, run_to_end
from tests.support.stack import eventually

EMAIL = "admin@example.com"
CODECS = "python/json,python/protobuf,python/fastavro"

_ORDER = locations.examples() / "order"
_SCHEMAS = {
    "note.fbs": "table Note { text: string; marks: [int]; } root_type Note;",
    "note.thrift": "struct Note { 1: string text, 2: list<i32> marks }",
    "note.avsc": json.dumps(
        {
            "type": "record",
            "name": "Note",
            "fields": [
                {"name": "text", "type": "string"},
                {"name": "marks", "type": {"type": "array", "items": "int"}},
            ],
        }
    ),
}
_NOTES = '{"text": "nul \\u0000 é", "marks": [1, -2]}\n{"text": "", "marks": [], "extra": 1}\n'
# Made-up figures, which only have to be stored.
_PUSH = {
    "pushId": "one",
    "device": {"model": "Test fixture", "emulator": True},
    "results": [
        {
            "payload": "order.json",
            "format": "json",
            "codec": "android/moshi",
            "metric": "decode_read",
            "unit": "ns",
            "samples": [90, 100, 110],
        }
    ],
}


@dataclass
class Installation:
    project: str
    key: str
    # The first two are one series, measured and compared. The last one failed.
    runs: list[str]
    run_share: str
    comparison_share: str
    device: str
    device_link: dict
    invitation: dict


def fill(server):
    """Returns the administrator's client, and what was made."""
    admin = join(server, server.setup_url, EMAIL)
    project = post(admin, "/projects", {"name": "shop"})["id"]
    runs = _runs(admin, project)
    pair, first = runs[:2], f"/runs/{runs[0]}"
    post(admin, f"/runs/{runs[1]}/gate", {"base": runs[0]})
    measure_together(admin, pair)
    _import_results(admin, first)
    return admin, Installation(
        project=project,
        key=post(admin, f"/projects/{project}/keys", {"name": "CI"})["key"],
        runs=runs,
        run_share=post(admin, f"{first}/shares", {"include": "data"})["token"],
        comparison_share=post(admin, "/comparisons/shares", run=pair)["token"],
        device=post(admin, f"{first}/device-results", _PUSH)["environment"],
        device_link=post(admin, f"{first}/device-links", {}),
        invitation=post(admin, "/invitations", {"project": project}),
    )


def measure_together(client, runs, codecs=CODECS):
    options = {"profile": "quick", "codecs": codecs.split(",")}
    post(client, "/comparisons/together", options, run=runs)

    def ended():
        together = get(client, "/comparisons/together", run=runs)
        return None if together["progress"] else together

    return eventually(ended, "the runs to be measured together", seconds=600)


def _runs(client, project):
    order = json.loads(_ORDER.with_suffix(".json").read_text())
    proto = {"order.proto": _ORDER.with_suffix(".proto").read_text()}
    longer = order | {"lines": order["lines"] * 2}
    series = {"project": project, "name": "orders", "profile": "quick", "codecs": CODECS}
    readings = {"readings.json": json.dumps({"values": [n / 8 for n in range(300)]})}
    made = [
        run_to_end(
            client, {"order.json": json.dumps(order)}, proto, branch="main", commit="a1", **series
        ),
        run_to_end(
            client, {"order.json": json.dumps(longer)}, proto, branch="more", commit="b2", **series
        ),
        run_to_end(client, {"notes.jsonl": _NOTES}, _SCHEMAS, project=project),
        run_to_end(client, readings, project=project, sweep="10,400"),
        run_to_end(client, {"broken.json": '{"text": '}, project=project),
    ]
    assert [run["status"] for run in made] == ["done"] * 4 + ["failed"]
    return [run["id"] for run in made]


def _import_results(client, run):
    lines = "".join(f"BenchmarkOrder-8 1000 {ns} ns/op\n" for ns in (210, 200, 190))
    preview = client.post(f"{API}{run}/imports/preview", content=lines).raise_for_status().json()
    mapping = {"payload": "order.json", "format": "json", "codec": "go/json", "metric": "decode"}
    rows = [{"benchmark": preview["rows"][0]["benchmark"], "mapping": mapping}]
    imported = {"harness": preview["harness"], "machine": {"model": "Test fixture"}, "rows": rows}
    post(client, f"{run}/imports", imported)
