"""Figures and names as they read in a sentence. Numbers have three significant digits."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from payloadbench.analysis.types import Choice, Finding
from payloadbench.delivery.types import DeliveryKind
from payloadbench.results import FORMAT_LABELS, Unit

METRIC_LABELS = {
    "size": "size",
    "decode_read": "decode and read",
    "decode_read_some": "reading the chosen fields",
    "decode": "decode only",
    "build_encode": "build and encode",
    "encode": "encode only",
    "first_decode": "first decode",
    "request_to_model": "request to model",
    "request_to_model_gzip": "request to model with gzip",
    "round_trip": "round trip",
    "memory_retained": "memory retained",
    "memory_allocated": "memory allocated",
    "memory_peak": "peak memory",
    "memory_decompress": "memory to decompress",
}

# Halves round up, from the shortest decimal form, as they do in a browser.
_THREE_DIGITS = Context(prec=3, rounding=ROUND_HALF_UP)


def number(value: float) -> str:
    """Three significant digits, never in scientific notation."""
    return f"{Decimal(f'{_THREE_DIGITS.create_decimal(str(value)):.2e}'):,f}" if value else "0"


def byte_count(value: float) -> str:
    if abs(value) < 1000 and value == int(value):
        return f"{int(value)} B"
    return _scaled(value, ("B", "kB", "MB", "GB", "TB", "PB"))


def duration(ns: float) -> str:
    return _scaled(ns, ("ns", "µs", "ms", "s"))


def bandwidth(mbps: float) -> str:
    return _scaled(mbps * 1000, ("kbit/s", "Mbit/s", "Gbit/s"))


def amount(value: float, unit: Unit) -> str:
    return duration(value) if unit == "ns" else byte_count(value)


def percent(fraction: float) -> str:
    """Unsigned. It reads as 0% or 100% only when it is."""
    size = abs(fraction) * 100
    if 0 < size < 0.1:
        return "under 0.1%"
    if 99.9 < size < 100:
        return "over 99.9%"
    return _percent(size).replace(".0%", "%")


def signed_percent(base: float, head: float) -> str:
    """With the digits that the pages show: "-42%", "+8.0%", "3.10×"."""
    if head == base:
        return "0%"
    if not base:
        return "from 0"
    ratio = head / base
    if ratio >= 2:
        return f"{number(ratio)}×"
    return "-99.9%" if 0 < ratio < 0.001 else "-+"[ratio > 1] + _percent(abs(ratio - 1) * 100)


def size_change(base: float, head: float) -> str:
    """To the byte, as in "grew 12% from 1,000 to 1,120 B"."""
    if head == base:
        return f"is unchanged at {in_full(head)} B"
    share = f" {percent(head / base - 1)}" if base else ""
    verb = "grew" if head > base else "shrank"
    return f"{verb}{share} from {in_full(base)} to {in_full(head)} B"


def field_change(path: str, base: float, head: float) -> str:
    kind = "new, " if not base else "gone, " if not head else ""
    sign = "+" if head > base else ""
    return f"{path or 'the root'} ({kind}{sign}{in_full(head - base)} B)"


def in_full(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0")


def more_or_less(value: float, base: float) -> str:
    """As in "48% less than"."""
    if value == base:
        return "the same as"
    if not base:
        return "more than"
    if value >= 2 * base:
        return f"{number(value / base)}× as much as"
    return f"{percent(value / base - 1)} {'less' if value < base else 'more'} than"


def faster_or_slower(ns: float, base: float) -> str:
    """As in "3.20× as fast as"."""
    if not ns or not base:
        return "against"
    return f"{number(base / ns)}× as fast as" if ns <= base else f"{number(ns / base)}× as long as"


def judged_ratio(
    ratio: float, low: float | None, high: float | None, finding: Finding | None, unit: Unit
) -> str:
    """As in "0.310× (0.290 to 0.330), faster"."""
    interval = f" ({number(low)} to {number(high)})" if low and high else ""
    better, worse = ("faster", "slower") if unit == "ns" else ("less", "more")
    words = {"better": better, "worse": worse, None: "estimate"}
    return f"{number(ratio)}×{interval}, {words.get(finding, finding)}"


def marked(label: str, lossy: bool) -> str:
    return f"{label} (lossy)" if lossy else label


def format_label(format_id: str) -> str:
    return FORMAT_LABELS.get(format_id, format_id)


def choice_label(choice: Choice) -> str:
    """As in "Protobuf + gzip (python/protobuf)"."""
    label = schema_label(choice)
    if choice.compression != "none":
        label += f" + {choice.compression}" + " dictionary" * (choice.delivery == "dictionary")
    return f"{label} ({choice.codec})" if choice.codec else label


def schema_label(choice: Choice) -> str:
    return format_label(choice.format) + " with fitting types" * choice.tuned


def sent(delivery: DeliveryKind, batch: int | None) -> str:
    """As in "sent one by one"."""
    ways = {
        "single": "one by one",
        "dictionary": "with a shared dictionary",
        "stream": "in one stream",
        "kafka": f"in Kafka batches of {batch or 1:,}",
    }
    return ways[delivery]


def compressed(compression: str) -> str:
    return "uncompressed" if compression == "none" else f"with {compression}"


def metric_label(metric: str) -> str:
    return METRIC_LABELS.get(metric, metric.replace("_", " "))


def point_label(payload: str, items: int | None) -> str:
    return payload if items is None else f"{payload} at {count(items, 'item')}"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def listing(names: Sequence[str], most: int = 4) -> str:
    """As in "a, b, c and 5 more"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _scaled(value: float, units: Sequence[str]) -> str:
    last = len(units) - 1
    step = next((n for n in range(last) if abs(value) / 1000**n < 999.5), last)
    return f"{number(value / 1000**step)} {units[step]}"


def _percent(size: float) -> str:
    last_digit = Decimal("0.1" if size < 10 or 99 < size < 100 else "1")
    return f"{Decimal(str(size)).quantize(last_digit, ROUND_HALF_UP, Context(prec=400)):,}%"
