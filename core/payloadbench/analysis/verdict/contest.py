"""Who competes for each priority, and how its figures read."""

from collections.abc import Callable
from dataclasses import dataclass

from payloadbench.analysis import wording
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.networks import in_a_sentence
from payloadbench.analysis.standing import Figure, Method
from payloadbench.analysis.types import Choice, Delivery, EndToEnd
from payloadbench.results import Unit

# The least saving that pays for a change. What users wait for or pay for counts sooner than a
# library's own time or memory, which is only a part of any program's.
WORTH_ON_THE_WIRE = 0.10
WORTH_IN_A_LIBRARY = 0.20

_PHRASES = {
    "decode_read": "takes {} to decode and read",
    "decode_read_some": "takes {} to read the chosen fields",
    "decode": "takes {} to decode",
    "build_encode": "takes {} to build and encode",
    "encode": "takes {} to encode",
    "first_decode": "takes {} for its first decode",
    "request_to_model": "takes {} from request to model",
    "request_to_model_gzip": "takes {} from gzipped request to model",
    "memory_retained": "retains {}",
    "memory_allocated": "allocates {}",
    "memory_peak": "peaks at {}",
}


@dataclass(frozen=True)
class Contender:
    choice: Choice
    figure: Figure
    lossy: bool

    @property
    def value(self) -> float:
        return self.figure.value

    @property
    def label(self) -> str:
        return wording.choice_label(self.choice)

    def saving_over(self, other: "Contender") -> float | None:
        return 1 - self.value / other.value if other.value else None


@dataclass(frozen=True)
class Contest:
    # Best first.
    contenders: list[Contender]
    baseline: Choice
    method: Method
    worth: float
    # Together they read: "Avro <says(1.2 kB)>, <relation(1200, 2400)> JSON".
    says: Callable[[float], str]
    amount: Callable[[float], str]
    relation: Callable[[float, float], str]
    superlative: str
    unit: Unit
    # Whether a choice says how it is sent.
    on_the_wire: bool = True

    @property
    def current(self) -> Contender | None:
        return next((each for each in self.contenders if each.choice == self.baseline), None)

    @property
    def best_rival(self) -> Contender | None:
        rivals = (each for each in self.contenders if each.choice != self.baseline)
        return next((each for each in rivals if not each.lossy), None)


def size_contest(focus: Focus) -> Contest:
    contenders = [
        Contender(
            Choice(format=size.format, tuned=tuned).sent(way), Figure(wire), focus.is_lossy(size)
        )
        for way in dict.fromkeys(focus.route.ways())
        for size in focus.sizes.values()
        for tuned in (False, True)
        if focus.considers(size.format)
        and (wire := focus.evidence.message_bytes(size, way, tuned=tuned)) is not None
    ]
    each = " a message" if any(size.messages > 1 for size in focus.sizes.values()) else ""
    return Contest(
        contenders=sorted(contenders, key=lambda contender: contender.value),
        baseline=Choice(format=focus.selection.baseline_format).sent(focus.route.today),
        method="exact",
        worth=WORTH_ON_THE_WIRE,
        says=lambda value: f"takes {wording.byte_count(value)}{each}",
        amount=wording.byte_count,
        relation=wording.more_or_less,
        superlative="smallest",
        unit="bytes",
    )


def metric_contest(focus: Focus, metric: str) -> Contest:
    timed = focus.method(metric) != "counted"
    amount = wording.duration if timed else wording.byte_count
    return Contest(
        contenders=[
            Contender(Choice(format=m.format, codec=m.codec), Figure.of(m), focus.is_lossy(m))
            for m in focus.figures.get(metric, [])
            if focus.considers(m.format)
        ],
        baseline=Choice(
            format=focus.selection.baseline_format, codec=focus.selection.baseline_codec
        ),
        method=focus.method(metric),
        worth=WORTH_IN_A_LIBRARY,
        says=lambda value: _PHRASES[metric].format(amount(value)),
        amount=amount,
        relation=wording.faster_or_slower if timed else wording.more_or_less,
        superlative="fastest" if timed else "leanest",
        unit="ns" if timed else "bytes",
        on_the_wire=False,
    )


def end_to_end_contest(focus: Focus, model: EndToEnd) -> Contest:
    return Contest(
        contenders=[
            _delivered(focus, delivery)
            for delivery in model.deliveries
            if focus.considers(delivery.format)
        ],
        baseline=Choice(
            format=focus.selection.baseline_format,
            codec=focus.selection.baseline_codec,
        ).sent(focus.route.today),
        method=focus.method("decode_read"),
        worth=WORTH_ON_THE_WIRE,
        says=lambda value: (
            f"takes {wording.duration(value)} end to end on {in_a_sentence(model.network)}"
        ),
        amount=wording.duration,
        relation=wording.more_or_less,
        superlative="quickest",
        unit="ns",
    )


def _delivered(focus: Focus, delivery: Delivery) -> Contender:
    """Decoding's samples carry its uncertainty into the total."""
    decode = focus.figure(focus.read_metric, delivery.codec, delivery.format)
    rest = delivery.total_ns - delivery.decode_ns
    samples = [rest + sample for sample in decode.samples] if decode else []
    fitted = decode is not None and decode.estimator == "fit"
    way = focus.route.with_compression(delivery.compression)
    assert way
    choice = Choice(format=delivery.format, codec=delivery.codec).sent(way)
    return Contender(choice, Figure(delivery.total_ns, samples, fitted), delivery.lossy)
