"""Two or more runs side by side."""

from collections.abc import Iterator, Sequence

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.measurements import measurement_changes
from payloadbench.analysis.comparison.pairing import pair_names
from payloadbench.analysis.comparison.schemas import schema_changes
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.sizes import size_changes
from payloadbench.analysis.comparison.types import (
    Comparison,
    Comparisons,
    MeasurementChange,
    SizeChange,
)
from payloadbench.evolution.summary import BREAKS
from payloadbench.run import ACTIVE, Run, Together


def compare_all(
    sides: Sequence[Side], together: Together | None = None, pairs: Sequence[str] = ()
) -> Comparisons:
    base, *heads = sides
    return Comparisons(
        runs=[side.label for side in sides],
        comparisons=[compare(base, head, together, pairs) for head in heads],
        together_status=together.status if together else None,
    )


def compare(
    base: Side, head: Side, together: Together | None = None, pairs: Sequence[str] = ()
) -> Comparison:
    if together and together.status != "done":
        together = None
    renamed = pair_names(_payload_names(base.run), _payload_names(head.run), pairs)
    sizes = size_changes(base, head, renamed)
    measurements = measurement_changes(base.run, head.run, renamed, together)
    environments = [*base.run.environments, *head.run.environments]
    environments += together.environments if together else []
    uploaded = {s.format for s in head.run.schemas if s.origin == "uploaded"} | head.uploaded
    found = head.compatibility
    breaks = [BREAKS.capitalize()] if found and found.status == "breaks" else []
    return Comparison(
        base=base.label,
        head=head.label,
        summary=" ".join([*breaks, _size_summary(sizes, uploaded), *_timing_summary(measurements)]),
        notes=list(_notes(base.run, head.run, sizes, measurements, together)),
        measured_together=together is not None,
        renamed={old: new for old, new in renamed.items() if old != new},
        sizes=sizes,
        measurements=measurements,
        schemas=schema_changes(base.schemas, head.schemas),
        environments={environment.id: environment.label for environment in environments},
        devices=list(dict.fromkeys(each.id for each in environments if each.kind == "device")),
        compatibility=head.compatibility,
        deliveries_pending=base.deliveries is None or head.deliveries is None,
    )


def _payload_names(run: Run) -> list[str]:
    return [payload.name for payload in run.payloads] or [size.payload for size in run.sizes]


def _size_summary(sizes: list[SizeChange], uploaded: set[str]) -> str:
    paired = [(s, s.base, s.head) for s in sizes if s.base is not None and s.head is not None]
    changed = [(size, base, head) for size, base, head in paired if base != head]
    if not paired:
        return "These runs have no payload and sweep point in common."
    if not changed:
        return f"No size changed, of {len(paired):,} compared."
    # The format whose schema the team wrote, or else JSON, is the one that they ship.
    shipped = uploaded or {"json"}
    size, base, head = max(
        changed, key=lambda c: (c[0].format in shipped, abs(c[2] - c[1]) / max(c[1], 1))
    )
    sentence = (
        f"{wording.point_label(size.payload, size.items)} as {wording.format_label(size.format)} "
        f"{wording.size_change(base, head)}"
    )
    if size.fields:
        top = size.fields[0]
        sentence += (
            f"; the largest change is in {wording.field_change(top.path, top.base, top.head)}"
        )
    return f"{sentence}. {len(changed):,} of {wording.count(len(paired), 'size')} changed."


def _timing_summary(measurements: list[MeasurementChange]) -> Iterator[str]:
    standings = [m.standing for m in measurements if m.metric == "decode_read"]
    slower, faster, tied = (standings.count(name) for name in ("worse", "better", "tie"))
    if slower or faster:
        yield (
            f"Measured together, decoding is slower in {wording.count(slower, 'case')}, faster in "
            f"{faster:,}, and shows no clear difference in {tied:,}."
        )
    elif tied:
        yield "Measured together, decoding shows no clear difference."


def _notes(
    base: Run,
    head: Run,
    sizes: list[SizeChange],
    measurements: list[MeasurementChange],
    together: Together | None,
) -> Iterator[str]:
    for side, run in (("base", base), ("head", head)):
        if run.status != "done":
            state = "has not finished yet" if run.status in ACTIVE else "did not finish"
            yield f"The {side} run {state}, so some of its figures may be missing."
    if base.options.levels != head.options.levels:
        yield "The runs use different compression levels, which changes compressed sizes."
    if any(s.base_messages and s.head_messages not in (None, s.base_messages) for s in sizes):
        yield "The runs hold different numbers of messages, and sizes are totals."
    if together is None and measurements:
        yield ("Timings from separate runs get no verdict. Measure the runs together for one.")
    elif together and together.profile == "quick":
        yield "The quick profile gives estimates, and no timing verdict."
