import json
import subprocess
from pathlib import Path

from payloadbench.formats.flatbuffers import FORMATS

(FLATBUFFERS,) = FORMATS
FLEET = Path(__file__).with_name("fleet.fbs").read_text()

_CORNER = {"latitude": 51.5, "depth": -3}
SHIP = {
    "name": "Åland",
    "cargo_type": "Spare",
    "cargo": {"label": "tea"},
    "hold_type": ["Crate", "Remark", "Banner"],
    "hold": [{"label": "", "weight": 2.25}, "fragile", {"colour": 7}],
    "crew": 0,
    "berth": 0,
    "status": "Lost",
    "permits": "Coast Ocean",
    "hull": {"marks": [1, 2, 3], "corners": [_CORNER, _CORNER], "status": "Docked"},
    "route": [_CORNER],
    "ports": ["a", "", "abcd"],
    "photo": [0, 255, 3],
    "soundings": [1.5, -2.0],
    "owner": 7,
    "sealed": {"label": "papers"},
    "extras": {"käse": [1, 2.5, None, True, "x"]},
    "escort": {"soundings": [], "home": "Kiel"},
    "log": {"open": True, "distance": 1.0, "page": 2, "lines": 3},
    "home": "Kiel",
    "lights": [True, False],
}


def flatc(folder, schema, *arguments):
    (folder / "schema.fbs").write_text(schema)
    command = ["flatc", "--no-warnings", "--strict-json", "schema.fbs", *arguments]
    subprocess.run(command, cwd=folder, check=True)


def flatc_encode(folder, schema, document):
    (folder / "in.json").write_text(json.dumps(document))
    flatc(folder, schema, "--binary", "in.json")
    return (folder / "in.bin").read_bytes()


def flatc_decode(folder, schema, buffer):
    (folder / "out.bin").write_bytes(buffer)
    flatc(folder, schema, "--json", "--raw-binary", "--", "out.bin")
    return json.loads((folder / "out.json").read_text())
