"""The committed files that are generated from others."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from devtools import ROOT, public_names

OPENAPI = Path("api/openapi.json")
_TYPESCRIPT = Path("web/src/api/schema.d.ts")
# Each file in protos/, and the folder for its Python module.
_PROTOS = {
    "runner.proto": Path("worker/payloadbench_worker/conductor"),
    "results.proto": Path("core/payloadbench/devices"),
}


def generate() -> None:
    for name, fresh in _stale_files():
        shutil.copyfile(fresh, ROOT / name)
        print(f"Wrote {name}")
    public_names.record(ROOT / OPENAPI)


def faults() -> list[str]:
    return [f"{name} is out of date. Run `./run generate`." for name, _ in _stale_files()]


def _stale_files() -> Iterator[tuple[Path, Path]]:
    """Each committed file that differs from a fresh one, with that one."""
    with tempfile.TemporaryDirectory() as scratch:
        _write_all(Path(scratch))
        for fresh in sorted(path for path in Path(scratch).rglob("*") if path.is_file()):
            name = fresh.relative_to(scratch)
            if not (ROOT / name).is_file() or (ROOT / name).read_bytes() != fresh.read_bytes():
                yield name, fresh


def _write_all(root: Path) -> None:
    for folder in (*_PROTOS.values(), OPENAPI.parent, _TYPESCRIPT.parent):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for proto, folder in _PROTOS.items():
        outputs = [f"--python_out={root / folder}", f"--pyi_out={root / folder}"]
        _output(sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", *outputs, proto)
    (root / OPENAPI).write_bytes(_output(sys.executable, "-m", "payloadbench_api.openapi"))
    _output("node_modules/.bin/openapi-typescript", root / OPENAPI, "--output", root / _TYPESCRIPT)
    levels = json.loads((root / OPENAPI).read_bytes())["components"]["schemas"]["Levels"]
    (root / _TYPESCRIPT).with_name("compressors.json").write_text(json.dumps(levels["properties"]))


def _output(*command: str | Path) -> bytes:
    return subprocess.check_output(command, cwd=ROOT)
