"""A result file with a proposed mapping for each of its benchmarks."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from payloadbench.imports.guessing import guess
from payloadbench.imports.reading import ResultFile
from payloadbench.imports.types import Benchmark, Mapping, Preview, PreviewRow
from payloadbench.results import Size


def preview(file: ResultFile, sizes: Sequence[Size], remembered: dict[str, Mapping]) -> Preview:
    rows = [
        _row(
            each,
            guess(each, file.harness.platform, sizes),
            remembered.get(each.name) or remembered.get(each.written_name or ""),
            sizes,
        )
        for each in file.benchmarks
    ]
    claims = Counter(_claim(row) for row in rows if row.source != "none")
    for row in rows:
        # Two benchmarks cannot both be one figure, and nothing says which of them is.
        if row.source == "guessed" and claims[_claim(row)] > 1:
            row.source = "none"
    harness = file.harness
    return Preview(harness=harness.id, label=harness.label, machine=file.machine, rows=rows)


def _claim(row: PreviewRow) -> tuple[object, ...]:
    return row.benchmark.model, row.benchmark.emulator, *row.mapping.target


def _row(
    benchmark: Benchmark, guessed: Mapping, remembered: Mapping | None, sizes: Sequence[Size]
) -> PreviewRow:
    places = {(size.payload, size.items, size.format) for size in sizes}
    mapping = remembered or guessed
    if remembered and not any(size.payload == remembered.payload for size in sizes):
        mapping = remembered.model_copy(update={"payload": guessed.payload, "items": guessed.items})
    usable = not (benchmark.problem or mapping.missing)
    fits = usable and (mapping.payload, mapping.items, mapping.format) in places
    return PreviewRow(
        benchmark=benchmark,
        mapping=mapping,
        source="none" if not fits else "remembered" if mapping is remembered else "guessed",
        median_ns=median(benchmark.time_ns) if benchmark.time_ns else None,
        median_bytes=median(benchmark.allocated_bytes) if benchmark.allocated_bytes else None,
    )
