"""What the holder of a share link may see.

Every result is built anew from the fields named here, so a field that is added elsewhere stays
private until it is added here too.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel

from payloadbench.delivery.types import Deliveries, DeliverySize, Unmeasured
from payloadbench.evolution.summary import judged, unchecked
from payloadbench.evolution.types import Compatibility, Direction, Evolution, Finding
from payloadbench.results import (
    Change,
    Environment,
    Measurement,
    PayloadInfo,
    RunOptions,
    Size,
    Skipped,
)
from payloadbench.run import Progress, Run, RunError, Together, Visibility
from payloadbench.splitting.types import LeftOut, Part
from payloadbench.tuning.types import Advice, AdviceList, NearMiss, Total

_Row = TypeVar("_Row", DeliverySize, Unmeasured, Total)

_WITHHELD = "This link does not show the reason."

# For each type, the fields shown at "figures", and those that "structure" adds.
_SHOWN: dict[type[BaseModel], tuple[str, str]] = {
    Run: (
        "id url status created_at started_at finished_at version",
        "project branch commit example files edits schemas roots unfilled notes",
    ),
    Together: ("id status profile created_at", "codecs"),
    RunOptions: (
        "profile sweep levels sent_with split",
        "message codecs sweep_path payload_path maps records read_paths hosts routes skip time",
    ),
    RunError: ("", "title file line column"),
    Progress: ("stage fraction seconds_left stalled", "label"),
    PayloadInfo: (
        "kind format compression uploaded_bytes messages values generated sweep_length",
        "sweep_path close_calls",
    ),
    Size: ("items format messages bytes compressed fidelity synthetic read_share", "notes"),
    Change: ("", "path kind count"),
    Measurement: (
        "items codec format environment metric unit value low high n estimator fidelity samples "
        "flags",
        "",
    ),
    Environment: ("id kind label runtime details libraries adoption", ""),
    Skipped: ("items format codec", ""),
    DeliverySize: (
        "items format delivery batch compression messages bytes raw_bytes bytes_per_message "
        "compress_ns decompress_ns dictionary_bytes trained_on pays_after",
        "",
    ),
    Evolution: ("language changed", "remarks covered uncovered notes"),
    Direction: ("readers outcome samples damaged", ""),
    Finding: ("", "path effect cause example messages"),
    Part: ("method direction calls captured_bytes", "route host"),
    LeftOut: ("reason why method direction calls", "route host"),
    Unmeasured: ("items format delivery batch reason", ""),
    Advice: (
        "format kind saves saves_delivered wire_compatible old_readers caveat",
        "also change evidence",
    ),
    Total: ("format messages bytes tuned_bytes", ""),
    NearMiss: ("", "path kind reason"),
}


class Redactor:
    """One serves all runs of a comparison, so that equal payload names get equal labels."""

    def __init__(self, visibility: Visibility, payload_names: Iterable[str] = ()) -> None:
        self.visibility = visibility
        self.shows_structure = visibility != "figures"
        self.labels: dict[str, str] = {}
        for name in payload_names:
            self.payload(name)

    def payload(self, name: str) -> str:
        label = name if self.shows_structure else f"Payload {len(self.labels) + 1}"
        return self.labels.setdefault(name, label)

    def run(self, run: Run, *, named: bool) -> Run:
        """`named` is false where the run's name was made from its files' names."""
        if self.visibility == "data":
            return run
        return Run(
            **self._shown(run),
            name=run.name if named or self.shows_structure else "Untitled run",
            visibility=self.visibility,
            part=run.part and self.part(run.part, ""),
            error=self._error(run.error),
            progress=self._progress(run.progress),
            options=RunOptions(**self._shown(run.options)),
            payloads=[
                PayloadInfo(**self._shown(info), name=self.payload(info.name))
                for info in run.payloads
            ],
            sizes=[self._size(size) for size in run.sizes],
            measurements=self._measurements(run.measurements),
            environments=self._environments(run.environments),
            skipped=self._skipped(run.skipped),
        )

    def together(self, together: Together) -> Together:
        if self.visibility == "data":
            return together
        return Together(
            **self._shown(together),
            error=self._error(together.error),
            progress=self._progress(together.progress),
            environments=self._environments(together.environments),
            measurements={
                run_id: self._measurements(found) for run_id, found in together.measurements.items()
            },
            skipped={run_id: self._skipped(found) for run_id, found in together.skipped.items()},
        )

    def deliveries(self, found: Deliveries) -> Deliveries:
        return Deliveries(
            notes=found.notes,
            options=found.options,
            items=[self._relabelled(row) for row in found.items],
            skipped=[self._relabelled(skip) for skip in found.skipped],
        )

    def compatibility(self, found: Compatibility) -> Compatibility:
        if self.visibility == "data" or found.status == "pending":
            return found
        if found.status == "unchecked":
            return unchecked(_WITHHELD)
        return judged(
            [
                Evolution(**self._shown(each), directions=[*map(self._direction, each.directions)])
                for each in found.languages
            ]
        )

    def _direction(self, direction: Direction) -> Direction:
        findings = direction.findings if self.shows_structure else []
        return Direction(
            **self._shown(direction), findings=[Finding(**self._shown(f)) for f in findings]
        )

    def advice(self, found: AdviceList) -> AdviceList:
        if self.visibility == "data":
            return AdviceList(**{name: getattr(found, name) for name in AdviceList.model_fields})
        paths = dict.fromkeys(each.path for each in found.items)
        labels = {p: p if self.shows_structure else f"Field {n}" for n, p in enumerate(paths, 1)}
        shown = AdviceList(totals=[self._relabelled(total) for total in found.totals])
        shown.items = [
            Advice(**self._shown(each), payload=self.payload(each.payload), path=labels[each.path])
            for each in found.items
        ]
        if self.shows_structure:
            shown.near_misses = [NearMiss(**self._shown(miss)) for miss in found.near_misses]
            shown.observations, shown.notes = found.observations, found.notes
        return shown

    def _relabelled(self, row: _Row) -> _Row:
        return type(row)(**self._shown(row), payload=self.payload(row.payload))

    def part(self, part: Part, label: str) -> Part:
        return Part(**{"route": label, **self._shown(part)})

    def left_out(self, rows: list[LeftOut]) -> list[LeftOut]:
        return [LeftOut(**self._shown(row)) for row in rows]

    def reason(self, text: str) -> str:
        """For a text that may quote the payload."""
        return text if self.visibility == "data" else _WITHHELD

    def _shown(self, result: BaseModel) -> dict[str, Any]:
        figures, structure = _SHOWN[type(result)]
        names = f"{figures} {structure}" if self.shows_structure else figures
        return {name: getattr(result, name) for name in names.split()}

    def _error(self, error: RunError | None) -> RunError | None:
        if error is None:
            return None
        return RunError(**{"title": "The run failed", **self._shown(error)}, detail=_WITHHELD)

    def _progress(self, progress: Progress | None) -> Progress | None:
        if progress is None:
            return None
        return Progress(**{"label": progress.stage.capitalize(), **self._shown(progress)})

    def _size(self, size: Size) -> Size:
        return Size(**self._shown(size), **self._placed(size))

    def _placed(self, result: Size | Measurement) -> dict[str, Any]:
        changes = result.changes if self.shows_structure else []
        return {
            "payload": self.payload(result.payload),
            "changes": [Change(**self._shown(change)) for change in changes],
        }

    def _measurements(self, measurements: list[Measurement]) -> list[Measurement]:
        return [Measurement(**self._shown(found), **self._placed(found)) for found in measurements]

    def _environments(self, environments: list[Environment]) -> list[Environment]:
        return [Environment(**self._shown(environment)) for environment in environments]

    def _skipped(self, skipped: list[Skipped]) -> list[Skipped]:
        return [
            Skipped(
                **self._shown(skip),
                payload=None if skip.payload is None else self.payload(skip.payload),
                reason=_WITHHELD,
            )
            for skip in skipped
        ]
