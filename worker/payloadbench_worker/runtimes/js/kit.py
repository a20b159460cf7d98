"""Gathers what a browser needs to measure a run: libraries, generated code and plain values."""

import hashlib
from collections.abc import Generator, Iterator

from payloadbench.devices.kit import Kit, KitCase, KitCodec
from payloadbench.formats.base import Schema
from payloadbench.limits import MIB
from payloadbench.prepare.events import Bundle
from payloadbench.results import FORMAT_LABELS
from payloadbench_worker.child.frames import File
from payloadbench_worker.runtimes.builds import build_folder
from payloadbench_worker.runtimes.js.catalog import CODECS
from payloadbench_worker.runtimes.js.program import FILE
from payloadbench_worker.runtimes.js.runtime import package_versions
from payloadbench_worker.runtimes.js.staging import stage

# A phone holds every format's messages and values at once.
LARGEST_ENCODING = 16 * MIB


def make_kit(schemas: dict[str, Schema], bundles: list[Bundle]) -> Iterator[File | Kit]:
    """The files, and then the kit that names them."""
    folder, versions = build_folder("js") / "browser", package_versions()
    runner_file = yield from _file((folder / "runner.js").read_bytes())
    kit = Kit(runner_file=runner_file, codecs=[], cases=[])
    for name, entry in CODECS.items():
        if entry.format not in schemas:
            continue
        try:
            program = entry.generate(schemas[entry.format])
        # Whatever goes wrong in one codec's generator must not cost the others their results.
        except Exception as error:
            kit.notes.append(f"{name} is left out: {error}")
            continue
        codec = KitCodec(
            id=f"browser/{name}",
            format=entry.format,
            library=entry.package or "JSON",
            version=versions.get(entry.package or "", ""),
            library_file=(yield from _file((folder / f"{name}.js").read_bytes())),
            program_file=(yield from _file(program.files[FILE])),
        )
        kit.codecs.append(codec)
    yield from _add_cases(kit, bundles)
    yield kit


def _add_cases(kit: Kit, bundles: list[Bundle]) -> Iterator[File]:
    formats = {codec.format for codec in kit.codecs}
    too_large: dict[str, list[str]] = {}
    for bundle in (bundle for bundle in bundles if bundle.format in formats):
        size = sum(map(len, bundle.messages))
        if size > LARGEST_ENCODING:
            point = bundle.payload + (f" at {bundle.items:,} items" if bundle.items else "")
            too_large.setdefault(point, []).append(FORMAT_LABELS[bundle.format])
            continue
        values = stage(bundle.values)
        case = KitCase(
            payload=bundle.payload,
            items=bundle.items,
            format=bundle.format,
            values_file=(yield from _file(values)),
            bytes=size + len(values),
        )
        kit.cases.append(case)
    kit.notes += [
        f"{point} is left out as {', '.join(labels)}: a browser is given at most "
        f"{LARGEST_ENCODING // MIB} MiB in one format."
        for point, labels in too_large.items()
    ]


def _file(content: bytes) -> Generator[File, None, str]:
    yield File(content)
    return hashlib.sha256(content).hexdigest()
