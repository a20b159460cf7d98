"""What changed a value anywhere in a run. One sample that survives does not clear it."""

from dataclasses import dataclass

from payloadbench.analysis import wording
from payloadbench.results import Measurement, Size
from payloadbench.run import Run


@dataclass(frozen=True)
class Losses:
    # By format, and by codec and format: the first place where it shows.
    formats: dict[str, Size]
    codecs: dict[tuple[str, str], Measurement]

    @classmethod
    def of(cls, run: Run) -> "Losses":
        return cls(
            {s.format: s for s in reversed(run.sizes) if s.fidelity == "lossy"},
            {(m.codec, m.format): m for m in reversed(run.measurements) if m.fidelity == "lossy"},
        )

    def find(self, format_id: str, codec: str | None = None) -> Size | Measurement | None:
        """A device knows only about its codec, so the format's own fidelity counts too."""
        return self.formats.get(format_id) or self.codecs.get((codec or "", format_id))

    def where(self, format_id: str, codec: str | None, here: tuple[str | None, int | None]) -> str:
        """As in "`id` in b.json". Empty if the loss is here, and its paths are not shown."""
        found = self.find(format_id, codec)
        if found is None:
            return ""
        paths = wording.listing([*dict.fromkeys(c.path or "the root" for c in found.changes)], 3)
        if (found.payload, found.items) == here:
            return paths
        return f"{paths} in {wording.point_label(found.payload, found.items)}".strip()
