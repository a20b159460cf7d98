"""The part of a run that a question is about: one payload, sweep point and environment."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from typing import ClassVar

from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.standing import Method, timing_method
from payloadbench.analysis.travel import PLAIN, Route, asked_delivery, route_for
from payloadbench.analysis.types import Compression, Question, Selection
from payloadbench.delivery.types import Way
from payloadbench.results import Environment, Measurement, Size
from payloadbench.run import Run
from payloadbench.selection import usual_codec

# The headline first, then what stands in for it where a device did not report it.
_TIME_METRICS = (
    "decode_read_some",
    "decode_read",
    "build_encode",
    "request_to_model",
    "request_to_model_gzip",
    "decode",
    "encode",
    "first_decode",
)
_MEMORY_METRICS = ("memory_retained", "memory_allocated", "memory_peak")


@dataclass(frozen=True)
class Focus:
    JOBS: ClassVar = ("compress", "decompress")

    evidence: Evidence
    question: Question
    selection: Selection
    environment: Environment | None
    # By format.
    sizes: dict[str, Size]
    # By metric, least first.
    figures: dict[str, list[Measurement]]
    route: Route

    @property
    def run(self) -> Run:
        return self.evidence.run

    @property
    def way(self) -> Way:
        """Of the sizes that charts show."""
        return self.route.with_compression(self.selection.compression) or PLAIN

    @property
    def read_metric(self) -> str:
        """The reading that the user does: only some fields, if the run names them."""
        is_partial = "decode_read_some" in self.figures and self.question.metric != "decode_read"
        return "decode_read_some" if is_partial else "decode_read"

    def asking(self, **changes: object) -> "Focus":
        here = {"payload": self.selection.payload, "items": self.selection.items}
        return focus_on(self.evidence, self.question.model_copy(update=here | changes))

    def considers(self, format_id: str) -> bool:
        """A list that names none of the run's formats is taken as no list."""
        named = {name.strip().lower() for name in (self.question.formats or "").split(",")}
        chosen = named & self.sizes.keys()
        return not chosen or format_id in (*chosen, self.selection.baseline_format)

    def wire_bytes(self, format_id: str, way: Way | None) -> float | None:
        size = self.sizes.get(format_id)
        return self.evidence.message_bytes(size, way) if size and way else None

    def compression_ns(self, job: str, format_id: str, way: Way) -> float | None:
        """This environment's own time where it has one, else the worker's for the delivery."""
        if way.compression == "none":
            return 0
        if way.delivery == "single" and (own := self.least(f"{job}_{way.compression}", format_id)):
            return own.value
        row = self.evidence.row(self.sizes[format_id], way) if format_id in self.sizes else None
        if row is None:
            return None
        return row.compress_ns if job == "compress" else row.decompress_ns

    def quickest_codec(self, format_id: str) -> str | None:
        found = self.figures.get(self.read_metric, [])
        return next(
            (m.codec for m in found if m.format == format_id and not self.is_lossy(m)), None
        )

    def figure(self, metric: str, codec: str | None, format_id: str) -> Measurement | None:
        found = self.figures.get(metric, [])
        return next((m for m in found if m.codec == codec and m.format == format_id), None)

    def least(self, metric: str, format_id: str) -> Measurement | None:
        return next((m for m in self.figures.get(metric, []) if m.format == format_id), None)

    def baseline(self, metric: str) -> Measurement | None:
        return self.figure(metric, self.selection.baseline_codec, self.selection.baseline_format)

    def method(self, metric: str) -> Method:
        if metric == "size":
            return "exact"
        if metric.startswith("memory_"):
            return "counted"
        return timing_method(self.run.options.profile, self.environment)

    def usual_codec(self, format_id: str) -> str | None:
        return _usual_codec(self.figures, format_id, self.question.baseline)

    def is_lossy(self, figure: Measurement | Size) -> bool:
        codec = figure.codec if isinstance(figure, Measurement) else None
        return self.evidence.losses.find(figure.format, codec) is not None


def focus_on(source: Run | Evidence, question: Question) -> Focus:
    evidence = Evidence.of(source)
    run = evidence.run
    payload, items = _point(run, question)
    here = [m for m in run.measurements if m.payload == payload and m.items == items]
    environment = _environment(run, question, here)
    figures: dict[str, list[Measurement]] = defaultdict(list)
    for figure in sorted(here, key=lambda m: (m.value, m.codec)):
        if environment and figure.environment == environment.id:
            figures[figure.metric].append(figure)
    sizes = {s.format: s for s in run.sizes if s.payload == payload and s.items == items}
    baseline_format = _baseline_format(run, payload, question.baseline)
    route = route_for(evidence, question, sizes.get(baseline_format))
    said = question.compression or asked_delivery(question)
    selection = Selection(
        payload=payload,
        items=items,
        environment=environment.id if environment else None,
        baseline_format=baseline_format,
        baseline_codec=_usual_codec(figures, baseline_format, question.baseline),
        baseline_compression=route.today.compression,
        delivery=route.planned.delivery,
        batch=route.planned.batch,
        compression=(route.planned if said else route.today).compression,
        time_metric=_metric(question.metric, _TIME_METRICS, figures),
        memory_metric=_metric(question.metric, _MEMORY_METRICS, figures),
    )
    return Focus(evidence, question, selection, environment, sizes, dict(figures), route)


def in_every_environment(focus: Focus) -> list[Focus]:
    return [focus.asking(environment=environment.id) for environment in focus.run.environments]


def is_compression(metric: str) -> bool:
    return "compress" in metric


def total_bytes(size: Size, compression: Compression) -> int | None:
    return size.bytes if compression == "none" else size.compressed.get(compression)


def message_bytes(size: Size, compression: Compression) -> float | None:
    """The mean for one message, since times and memory are for one message too."""
    total = total_bytes(size, compression)
    return None if total is None else total / max(size.messages, 1)


def _point(run: Run, question: Question) -> tuple[str | None, int | None]:
    names = [size.payload for size in run.sizes]
    if not names:
        return None, None
    payload = question.payload if question.payload in names else names[0]
    points = {size.items for size in run.sizes if size.payload == payload}
    if question.items in points:
        return payload, question.items
    # The default is the most that the user's own data covers.
    real = {size.items for size in run.sizes if size.payload == payload and not size.synthetic}
    return payload, None if None in points else max(items or 0 for items in real or points)


def _environment(run: Run, question: Question, here: list[Measurement]) -> Environment | None:
    reporting = {m.environment for m in here}
    with_baseline = {m.environment for m in here if m.codec == question.baseline}
    wanted_kind = "device" if question.target == "mobile" else "worker"
    return min(
        run.environments,
        key=lambda e: (
            e.id != question.environment,
            e.id not in reporting,
            e.kind != wanted_kind,
            e.id not in with_baseline,
        ),
        default=None,
    )


def _baseline_format(run: Run, payload: str | None, baseline: str | None) -> str:
    baseline = baseline or next((p.format for p in run.payloads if p.name == payload), None)
    baseline = baseline or "json"
    if any(size.format == baseline for size in run.sizes):
        return baseline
    named = (m for m in run.measurements if m.codec == baseline and not is_compression(m.metric))
    return next((m.format for m in named), "json")


def _usual_codec(
    figures: dict[str, list[Measurement]], format_id: str, baseline: str | None
) -> str | None:
    codecs = {
        figure.codec
        for metric, found in figures.items()
        for figure in found
        if figure.format == format_id and not is_compression(metric) and metric != "round_trip"
    }
    return usual_codec(codecs, format_id, baseline)


def _metric(asked: str | None, known: tuple[str, ...], measured: Container[str]) -> str:
    available = [metric for metric in known if metric in measured] or [known[0]]
    return asked if asked and asked in available else available[0]
