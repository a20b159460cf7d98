"""All that an analysis may draw on."""

from dataclasses import dataclass, field
from functools import cached_property

from payloadbench.analysis.losses import Losses
from payloadbench.delivery.types import Deliveries, DeliverySize, Way
from payloadbench.results import Size
from payloadbench.run import Run
from payloadbench.tuning.types import Advice, AdviceList, Sending

# A payload, its sweep point, a format and a way.
Key = tuple[str, int | None, str, Way]


@dataclass(frozen=True)
class Evidence:
    run: Run
    # None while they are being worked out.
    deliveries: Deliveries | None = None
    # Bytes a message once a schema has the types that fit the data.
    tuned: dict[Key, float] = field(default_factory=dict)
    # Those types, and the way that their `saves_delivered` is for.
    advice: AdviceList | None = None
    sending: Sending = field(default_factory=Sending)
    # More is on its way, so the reader should ask again.
    pending: bool = False
    # Why a part is missing for good.
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, source: "Run | Evidence") -> "Evidence":
        return source if isinstance(source, Evidence) else cls(source)

    @cached_property
    def losses(self) -> Losses:
        return Losses.of(self.run)

    @cached_property
    def _rows(self) -> dict[Key, DeliverySize]:
        rows = self.deliveries.items if self.deliveries else []
        return {(row.payload, row.items, row.format, row.way): row for row in rows}

    def row(self, size: Size, way: Way) -> DeliverySize | None:
        return self._rows.get((size.payload, size.items, size.format, way))

    def message_bytes(self, size: Size, way: Way, *, tuned: bool = False) -> float | None:
        """The mean for one message, since times and memory are for one message too."""
        if tuned:
            return self.tuned.get((size.payload, size.items, size.format, way))
        if way.delivery != "single":
            row = self.row(size, way)
            return row.bytes_per_message if row else None
        total = size.bytes if way.compression == "none" else size.compressed.get(way.compression)
        return None if total is None else total / max(size.messages, 1)

    def advice_for(self, payload: str | None, format_id: str) -> list[Advice]:
        items = self.advice.items if self.advice else []
        return [each for each in items if (each.payload, each.format) == (payload, format_id)]

    def why_not(self, size: Size, way: Way) -> str:
        if self.deliveries:
            return self.deliveries.why_not(size.payload, size.items, size.format, way)
        return f"Deliveries are {'still being' if self.pending else 'not'} measured."
