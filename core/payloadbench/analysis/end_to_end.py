"""Time to usable data: round trip + transfer + decompress + decode and read. It is a model."""

from collections.abc import Iterator
from typing import get_args

from payloadbench.analysis.bands import describe_bands, winning_bands
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.networks import PRESETS, chosen_network, transfer_ns
from payloadbench.analysis.types import Delivery, EndToEnd, Network, Traffic
from payloadbench.analysis.worth import DAYS_A_MONTH
from payloadbench.compression import WireCompression
from payloadbench.delivery.types import Way
from payloadbench.results import Measurement

_MEASURED_AS = {"none": "request_to_model", "gzip": "request_to_model_gzip"}


def end_to_end(focus: Focus) -> EndToEnd:
    network = chosen_network(focus.question)
    found = sorted(deliveries(focus, network), key=lambda delivery: delivery.total_ns)
    bands = winning_bands([each for each in found if focus.considers(each.format)])
    return EndToEnd(
        network=network,
        presets=PRESETS,
        deliveries=found,
        bands=bands,
        summary=describe_bands(bands),
        traffic=sorted(traffic(focus), key=lambda row: row.wire_bytes),
    )


def deliveries(focus: Focus, network: Network) -> Iterator[Delivery]:
    gzip = focus.route.with_compression("gzip")
    reference = focus.figure(focus.read_metric, focus.usual_codec("json"), "json")
    reference_memory = _client_memory(focus, reference, gzip) if reference and gzip else None
    reference_bytes = focus.wire_bytes("json", gzip)
    for decode in focus.figures.get(focus.read_metric, []):
        for way in _ways(focus):
            alone = way.delivery == "single"
            wire = focus.wire_bytes(decode.format, way)
            decompress_ns = focus.compression_ns("decompress", decode.format, way)
            # What a runtime did not time for one message, it may have no library for.
            timed = focus.least(f"decompress_{way.compression}", decode.format)
            if wire is None or decompress_ns is None or (alone and decompress_ns and not timed):
                continue
            round_trip = network.round_trip_ms * 1e6
            transfer = transfer_ns(wire, network.bandwidth_mbps)
            real = _MEASURED_AS.get(way.compression, "") if alone else ""
            measured = focus.figure(real, decode.codec, decode.format)
            memory = _client_memory(focus, decode, way)
            yield Delivery(
                format=decode.format,
                codec=decode.codec,
                compression=way.compression,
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


def traffic(focus: Focus) -> Iterator[Traffic]:
    reference = focus.wire_bytes("json", focus.route.with_compression("gzip"))
    for size in focus.sizes.values():
        for way in _ways(focus):
            if (wire := focus.wire_bytes(size.format, way)) is not None:
                yield Traffic(
                    format=size.format,
                    delivery=way.delivery,
                    compression=way.compression,
                    lossy=focus.is_lossy(size),
                    wire_bytes=wire,
                    bytes_per_month=wire * focus.question.daily_messages * DAYS_A_MONTH,
                    saved=_saved(wire, reference),
                )


def _ways(focus: Focus) -> list[Way]:
    return [*filter(None, map(focus.route.with_compression, get_args(WireCompression)))]


def _client_memory(focus: Focus, decode: Measurement, way: Way) -> float | None:
    received = focus.wire_bytes(decode.format, way)
    allocated = focus.figure("memory_allocated", decode.codec, decode.format)
    if received is None or allocated is None or way.delivery != "single":
        return None
    if way.compression == "none":
        return received + allocated.value
    # One metric serves every compression, so its codec tells which one a row is for.
    timed = focus.least(f"decompress_{way.compression}", decode.format)
    unpacked = focus.figure("memory_decompress", timed.codec, decode.format) if timed else None
    return received + unpacked.value + allocated.value if unpacked else None


def _saved(value: float | None, reference: float | None) -> float | None:
    return 1 - value / reference if value is not None and reference else None
