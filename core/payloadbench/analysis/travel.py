"""From "how does this travel?" to the way that the verdict compares sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from payloadbench.analysis import wording
from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.question import NetworkId, Question, TravelId
from payloadbench.compression import WireCompression
from payloadbench.delivery.types import BATCHES, WAYS, DeliveryKind, Way
from payloadbench.results import Size

PLAIN = Way("single", None, "none")
# Larger batches need a rate of messages that few partitions have, so they are never advised.
USUAL_BATCH = 100
# What another compression must save over the usual one, which every client and proxy has.
WORTH_A_RARER_COMPRESSION = 0.10


@dataclass(frozen=True)
class Travel:
    delivery: DeliveryKind
    # The usual one first, then others that its clients can do.
    compressions: tuple[WireCompression, ...]
    network: NetworkId


TRAVELS: dict[TravelId, Travel] = {
    "http": Travel("single", ("gzip", "brotli", "zstd"), "broadband"),
    "mobile": Travel("single", ("gzip", "brotli"), "4g"),
    "kafka": Travel("kafka", ("zstd",), "datacenter"),
    "websocket": Travel("stream", ("gzip",), "broadband"),
    "cache": Travel("dictionary", ("zstd",), "datacenter"),
}


@dataclass(frozen=True)
class Route:
    """How the messages travel today, and how they could."""

    today: Way
    # With the compression that was asked for, or else the one to advise.
    planned: Way
    # Where it differs from what was asked.
    notes: list[str] = field(default_factory=list)

    def with_compression(self, compression: WireCompression) -> Way | None:
        return _way(self.planned.delivery, self.planned.batch, compression)

    def ways(self) -> Iterator[Way]:
        """All that the cheap steps can reach."""
        yield from filter(None, (self.today, self.planned, self.with_compression("none")))
        compression = self.planned.compression
        if self.planned.delivery == "dictionary":
            yield Way("single", None, compression)
        for batch in BATCHES:
            if self.planned.batch and self.planned.batch < batch <= USUAL_BATCH:
                yield from (Way("kafka", batch, each) for each in ("none", compression))


def route_for(evidence: Evidence, question: Question, baseline: Size | None) -> Route:
    notes: list[str] = []
    delivery, batch = _measured(evidence, question, baseline, notes)
    travel = TRAVELS.get(question.travel or "http", TRAVELS["http"])
    if travel.delivery != delivery:
        travel = next(each for each in TRAVELS.values() if each.delivery == delivery)
    part = evidence.run.part
    if delivery == "single" and part and (part.direction == "request" or part.method == "WS"):
        # Browsers and phones' HTTP libraries read brotli, but write only gzip.
        travel = replace(travel, compressions=("gzip",))

    # As released, a compression that is named alone is the one in use.
    alone = question.compression if asked_delivery(question) is None else None
    now = question.baseline_compression or alone or _uploaded(evidence, baseline)
    today = _way("single" if delivery == "dictionary" else delivery, batch, now)
    asked = question.compression and _way(delivery, batch, question.compression)
    for name, way in ((now, today), (question.compression, asked)):
        if name and way is None:
            notes.append(f"There is no {name} for messages sent {wording.sent(delivery, batch)}.")

    def size(compression: WireCompression) -> float:
        way = Way(delivery, batch, compression)
        return (baseline and evidence.message_bytes(baseline, way)) or float("inf")

    usual = today.compression if today and today.compression != "none" else travel.compressions[0]
    usual = travel.compressions[0] if delivery == "dictionary" else usual
    best = min(travel.compressions, key=size)
    advised = best if size(best) < size(usual) * (1 - WORTH_A_RARER_COMPRESSION) else usual
    return Route(
        today=today or _way(delivery, batch, "none") or PLAIN,
        planned=asked or Way(delivery, batch, advised),
        notes=list(dict.fromkeys(notes)),
    )


def asked_delivery(question: Question) -> DeliveryKind | None:
    if question.delivery or question.travel:
        return question.delivery or TRAVELS[question.travel or "http"].delivery
    only_kafka = question.compression and _way("single", None, question.compression) is None
    return "kafka" if question.batch or only_kafka else None


def _measured(
    evidence: Evidence, question: Question, baseline: Size | None, notes: list[str]
) -> tuple[DeliveryKind, int | None]:
    """The delivery that was asked for, or else the nearest one that the sample could fill."""
    delivery = asked_delivery(question) or "single"
    if delivery == "single" or baseline is None:
        return "single", None
    wanted = Way(delivery, None, "zstd")
    nearest = [wanted]
    if delivery == "kafka":
        wanted = wanted._replace(batch=(asked := question.batch or USUAL_BATCH))
        nearest = [wanted._replace(batch=batch) for batch in reversed(BATCHES) if batch <= asked]
    found = next((way for way in nearest if evidence.row(baseline, way)), PLAIN)
    if found != wanted:
        reason = "That size of batch is not measured."
        if found != nearest[0]:
            reason = evidence.why_not(baseline, nearest[0])
        instead = wording.sent(found.delivery, found.batch)
        notes.append(f"{reason} These figures are for messages sent {instead}.")
    return found.delivery, found.batch


def _uploaded(evidence: Evidence, baseline: Size | None) -> WireCompression:
    name = baseline and baseline.payload
    recorded = {each.compression for each in evidence.run.payloads if each.name == name}
    return next((way.compression for way in WAYS if way.compression in recorded), "none")


def _way(delivery: DeliveryKind, batch: int | None, compression: WireCompression) -> Way | None:
    """A stream or a dictionary is a way to compress, so without that each message goes alone."""
    ways = [Way(delivery, batch, compression), Way("single", batch, compression)]
    return next((way for way in ways if way in WAYS), None)
