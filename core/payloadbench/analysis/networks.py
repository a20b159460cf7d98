"""Networks for the end-to-end model. The presets are round, typical figures."""

from payloadbench.analysis.travel import TRAVELS
from payloadbench.analysis.types import Network, Question
from payloadbench.analysis.wording import bandwidth, duration

PRESETS = [
    Network(id="slow-3g", label="Slow 3G", bandwidth_mbps=0.4, round_trip_ms=400),
    Network(id="3g", label="3G", bandwidth_mbps=1.6, round_trip_ms=150),
    Network(id="4g", label="4G", bandwidth_mbps=10, round_trip_ms=50),
    Network(id="broadband", label="Broadband", bandwidth_mbps=100, round_trip_ms=15),
    Network(id="datacenter", label="Data centre", bandwidth_mbps=10_000, round_trip_ms=0.2),
]


def chosen_network(question: Question) -> Network:
    chosen = question.network or TRAVELS[question.travel or "mobile"].network
    preset = next(network for network in PRESETS if network.id == chosen)
    if question.bandwidth_mbps is None and question.round_trip_ms is None:
        return preset
    mbps = question.bandwidth_mbps or preset.bandwidth_mbps
    delay = preset.round_trip_ms if question.round_trip_ms is None else question.round_trip_ms
    label = f"{bandwidth(mbps)} with a {duration(delay * 1e6)} round trip"
    return Network(id="custom", label=label, bandwidth_mbps=mbps, round_trip_ms=delay)


def in_a_sentence(network: Network) -> str:
    phrases = {"slow-3g": "slow 3G", "broadband": "broadband", "datacenter": "a data centre link"}
    return phrases.get(network.id, network.label)


def transfer_ns(wire_bytes: float, mbps: float) -> float:
    return wire_bytes * 8_000 / mbps
