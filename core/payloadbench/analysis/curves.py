"""Each choice along a sweep, or across the payloads, so that any two can be drawn together."""

from payloadbench.analysis.crossovers import axis
from payloadbench.analysis.end_to_end import deliveries, traffic
from payloadbench.analysis.focus import Focus
from payloadbench.analysis.networks import chosen_network
from payloadbench.analysis.types import Choice, Curve, Curves, Point
from payloadbench.compression import WireCompression

Values = list[float | None]


def curves(focus: Focus) -> Curves | None:
    points = axis(focus)
    if len(points) < 2:
        return None
    network, environment = chosen_network(focus.question), focus.selection.environment
    sizes: dict[tuple[str, WireCompression], Values] = {}
    times: dict[tuple[str, WireCompression], dict[str | None, Values]] = {}
    for index, (payload, items) in enumerate(points):
        point = focus.asking(payload=payload, items=items, environment=environment)
        # A point that is too small for the delivery has fallen back to another.
        if point.route.planned[:2] != focus.route.planned[:2]:
            continue
        for row in traffic(point):
            line = sizes.setdefault((row.format, row.compression), [None] * len(points))
            line[index] = row.wire_bytes
        if point.selection.environment == environment:
            for each in deliveries(point, network):
                by_codec = times.setdefault((each.format, each.compression), {})
                by_codec.setdefault(each.codec, [None] * len(points))[index] = each.total_ns
    untimed: dict[str | None, Values] = {None: [None] * len(points)}
    return Curves(
        points=[Point(payload=payload, items=items) for payload, items in points],
        lines=[
            Curve(
                choice=Choice(format=format_id, codec=codec).sent(way),
                lossy=focus.evidence.losses.find(format_id, codec) is not None,
                bytes=line,
                total_ns=total,
            )
            for (format_id, compression), line in sizes.items()
            if (way := focus.route.with_compression(compression))
            for codec, total in times.get((format_id, compression), untimed).items()
        ],
    )
