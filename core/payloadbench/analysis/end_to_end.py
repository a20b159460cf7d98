"""Time to usable data: round trip + transfer + decompress + decode and read. It is a model."""

from collections.abc import Iterator
from typing import get_args

from payloadbench.analysis.bands import describe_bands, winning_bands
from payloadbench.analysis.focus import Focus, message_bytes
from payloadbench.analysis.networks import PRESETS, chosen_network, transfer_ns
from payloadbench.analysis.types import Compression, Delivery, EndToEnd, Network, Traffic
from payloadbench.results import Measurement

SECONDS_A_MONTH = 30 * 24 * 3600
_MEASURED_AS = {"none": "request_to_model", "gzip": "request_to_model_gzip"}


def end_to_end(focus: Focus) -> EndToEnd:
    network = chosen_network(focus.question)
    deliveries = sorted(_deliveries(focus, network), key=lambda delivery: delivery.total_ns)
    bands = winning_bands(deliveries)
    return EndToEnd(
        network=network,
        presets=PRESETS,
        deliveries=deliveries,
        bands=bands,
        summary=describe_bands(bands),
        traffic=sorted(_traffic(focus), key=lambda traffic: traffic.wire_bytes),
    )


def _deliveries(focus: Focus, network: Network) -> Iterator[Delivery]:
    reference = focus.figure("decode_read", focus.usual_codec("json"), "json")
    reference_memory = _client_memory(focus, reference, "gzip") if reference else None
    reference_bytes = _wire_bytes(focus, "json", "gzip")
    for decode in focus.figures.get("decode_read", []):
        for compression in get_args(Compression):
            wire = _wire_bytes(focus, decode.format, compression)
            decompress = focus.least(f"decompress_{compression}", decode.format)
            if wire is None or (compression != "none" and decompress is None):
                continue
            round_trip = network.round_trip_ms * 1e6
            transfer = transfer_ns(wire, network.bandwidth_mbps)
            decompress_ns = decompress.value if decompress else 0
            measured = focus.figure(_MEASURED_AS.get(compression, ""), decode.codec, decode.format)
            memory = _client_memory(focus, decode, compression)
            yield Delivery(
                format=decode.format,
                codec=decode.codec,
                compression=compression,
                lossy=focus.is_lossy(decode),
                wire_bytes=wire,
                round_trip_ns=round_trip,
                transfer_ns=transfer,
                decompress_ns=decompress_ns,
                decode_ns=decode.value,
                total_ns=round_trip + transfer + decompress_ns + decode.value,
                measured_ns=measured.value if measured else None,
                client_memory_bytes=memory,
                client_memory_saved=_saved(memory, reference_memory),
                traffic_saved=_saved(wire, reference_bytes),
            )


def _client_memory(focus: Focus, decode: Measurement, compression: Compression) -> float | None:
    received = _wire_bytes(focus, decode.format, compression)
    allocated = focus.figure("memory_allocated", decode.codec, decode.format)
    if received is None or allocated is None:
        return None
    if compression == "none":
        return received + allocated.value
    # One metric serves every compression, so its codec tells which one a row is for.
    timed = focus.least(f"decompress_{compression}", decode.format)
    unpacked = focus.figure("memory_decompress", timed.codec, decode.format) if timed else None
    return received + unpacked.value + allocated.value if unpacked else None


def _traffic(focus: Focus) -> Iterator[Traffic]:
    reference = _wire_bytes(focus, "json", "gzip")
    for size in focus.sizes.values():
        for compression in get_args(Compression):
            if (wire := message_bytes(size, compression)) is not None:
                yield Traffic(
                    format=size.format,
                    compression=compression,
                    lossy=focus.is_lossy(size),
                    wire_bytes=wire,
                    bytes_per_month=wire * focus.question.messages_per_second * SECONDS_A_MONTH,
                    saved=_saved(wire, reference),
                )


def _wire_bytes(focus: Focus, format_id: str, compression: Compression) -> float | None:
    size = focus.sizes.get(format_id)
    return message_bytes(size, compression) if size else None


def _saved(value: float | None, reference: float | None) -> float | None:
    return 1 - value / reference if value is not None and reference else None
