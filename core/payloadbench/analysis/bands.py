"""The bandwidths at which the end-to-end winner changes."""

from payloadbench.analysis.networks import transfer_ns
from payloadbench.analysis.types import Band, Choice, Delivery
from payloadbench.analysis.wording import bandwidth, choice_label

# Nobody has a network outside this range, so a change of winner there is no news.
SLOWEST_MBPS = 0.05
FASTEST_MBPS = 100_000.0


def winning_bands(deliveries: list[Delivery]) -> list[Band]:
    """Each total is a line in 1 / bandwidth. This walks their lower envelope, slowest first."""
    exact = [delivery for delivery in deliveries if not delivery.lossy]
    if not exact:
        return []
    winner = min(exact, key=lambda d: _work_ns(d) + transfer_ns(d.wire_bytes, SLOWEST_MBPS))
    bands: list[Band] = []
    start = None
    while True:
        rivals = [d for d in exact if _work_ns(d) < _work_ns(winner)]
        crossings = [(_crossing(winner, d), _work_ns(d), index) for index, d in enumerate(rivals)]
        end, _, index = min(crossings, default=(FASTEST_MBPS, 0, 0))
        last = end >= FASTEST_MBPS
        choice = Choice(format=winner.format, codec=winner.codec, compression=winner.compression)
        bands.append(Band(from_mbps=start, to_mbps=None if last else end, winner=choice))
        if last:
            return bands
        start, winner = end, rivals[index]


def describe_bands(bands: list[Band]) -> str | None:
    if not bands:
        return None
    *slower, last = bands
    if not slower:
        return f"In this model {choice_label(last.winner)} is ahead at any bandwidth."
    steps = ", ".join(f"{choice_label(b.winner)} up to {bandwidth(b.to_mbps or 0)}" for b in slower)
    return (
        f"In this model the quickest is {steps}, and {choice_label(last.winner)} above that. "
        "A lead can be smaller than the noise."
    )


def _work_ns(delivery: Delivery) -> float:
    return delivery.decompress_ns + delivery.decode_ns


def _crossing(smaller: Delivery, quicker: Delivery) -> float:
    extra_ns_at_1_mbps = transfer_ns(quicker.wire_bytes - smaller.wire_bytes, 1)
    return extra_ns_at_1_mbps / (_work_ns(smaller) - _work_ns(quicker))
