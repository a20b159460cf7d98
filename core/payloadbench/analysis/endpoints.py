"""A split run's table: what each endpoint's own verdict advises, and what that saves in all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pydantic import Field

from payloadbench.analysis import wording
from payloadbench.analysis.answer import analyse
from payloadbench.analysis.focus import message_bytes
from payloadbench.analysis.types import Choice, Question, Step, StepKind
from payloadbench.analysis.wording import byte_count, count, percent
from payloadbench.errors import InputError
from payloadbench.results import Profile, Result
from payloadbench.run import ACTIVE, Run, Status
from payloadbench.splitting.naming import is_named
from payloadbench.splitting.types import LeftOut, Part

_MOST_OF_THE_GAIN = 0.9
# How far the captured bodies may be from today's figure before the table says so.
_CLOSE_ENOUGH = 0.05
_HEADERS = 100
_ALONE = (None, "http", "mobile")
_KIND_WORDS = {"compress": "Compression", "format": "Another format"}


class Saving(Result):
    kind: StepKind
    label: str
    saves: float = Field(description="Bytes, over the endpoint's calls.")


class Endpoint(Part):
    run: str = Field(description="The id of its own run.")
    url: str
    name: str = Field(description="Its payload's name, in its own run and in the parent.")
    status: Status
    profile: Profile = Field(description="`size` until it is picked for timing.")
    error: str | None = None
    weight: float | None = Field(default=None, description="`calls`, or what was asked instead.")
    today: Choice | None = None
    advised: Choice | None = None
    bytes_today: float | None = Field(default=None, description="Over `weight` calls.")
    saves: float | None = Field(default=None, description="With all of `steps`.")
    steps: list[Saving] = Field(default=[], description="The advised ones, cheapest first.")
    codec_ns_today: float | None = Field(default=None, description="One message, there and back.")
    codec_ns_advised: float | None = None


class FormatTotal(Result):
    format: str
    bytes: float = Field(description="Each endpoint with the compression that it is advised.")
    own_bytes: float = Field(description="The same, but each endpoint keeping its own format.")
    larger_for: int = Field(description="How many endpoints it makes larger than their own format.")


class Endpoints(Result):
    items: list[Endpoint] = Field(description="The largest saving first.")
    next: None = None
    headline: str
    details: list[str] = []
    caveats: list[str] = []
    bytes_today: float = 0
    saves: float = 0
    leading: int = Field(default=0, description="The first so many give 90% of the saving.")
    formats: list[FormatTotal] = Field(
        default=[], description="One format for all, where it is exact for all. Least first."
    )
    left_out: list[LeftOut] = []


@dataclass(frozen=True)
class _Judged:
    row: Endpoint
    # By exact format, with the advised compression.
    totals: dict[str, float]
    # The captured bodies over today's figure.
    as_captured: float


def endpoint_table(
    run: Run, rows: Sequence[Endpoint], left_out: list[LeftOut], question: Question
) -> Endpoints:
    """`run` is the parent, and `rows` have no figures yet."""
    weights = _weights(rows, question.calls)
    # Each call travels alone, and only bytes add up over a session.
    travel = question.travel if question.travel == "mobile" else None
    same = {"formats", "baseline", "baseline_compression", "compression"}
    asked = Question(**question.model_dump(include=same), travel=travel)
    rows = [row.model_copy() for row in rows]
    judged = [each for row in rows if (each := _judge(run, row, asked, weights.get(row.run)))]
    rows.sort(key=lambda row: (row.saves is None, -(row.saves or 0), -(row.bytes_today or 0)))
    table = Endpoints(
        items=rows,
        headline="",
        bytes_today=sum(row.bytes_today or 0 for row in rows),
        saves=sum(row.saves or 0 for row in rows),
        formats=_formats(judged),
        left_out=left_out,
    )
    if table.saves > 0:
        gains = enumerate(accumulate(row.saves or 0 for row in rows), 1)
        table.leading = next(n for n, gain in gains if gain >= table.saves * _MOST_OF_THE_GAIN)
    noun = "endpoint" if any(row.method for row in rows) else "file"
    table.headline = _headline(run, table, noun)
    table.details = list(_details(table))
    table.caveats = list(_caveats(table, judged, question, noun))
    return table


def _weights(rows: Sequence[Endpoint], calls: str | None) -> dict[str, float]:
    weights: dict[str, float] = {}
    for pair in filter(str.strip, (calls or "").split(",")):
        pattern, _, number = (text.strip() for text in pair.rpartition("="))
        named = [r.run for r in rows if r.run == pattern or is_named(r.name, r.route, [pattern])]
        if not (named and number.isascii() and number.isdecimal() and len(number) < 16):
            fault = "is not a whole number of calls" if named else "names no endpoint of this run"
            example = "GET /orders/{id}=500"
            raise InputError("Invalid calls", f"{pair[:200]!r} {fault}. For example: {example}.")
        weights |= dict.fromkeys(named, float(number))
    return weights


def _judge(parent: Run, row: Endpoint, question: Question, weight: float | None) -> _Judged | None:
    """Fills in the row, unless its sizes are not all there."""
    info = next((each for each in parent.payloads if each.name == row.name), None)
    if info is None or row.error or (row.status in ACTIVE and row.profile == "size"):
        return None
    own = {
        "payloads": [info],
        "part": row,
        "options": parent.options.model_copy(update={"profile": row.profile}),
        "sizes": [size for size in parent.sizes if size.payload == row.name],
        "measurements": [each for each in parent.measurements if each.payload == row.name],
    }
    run = parent.model_copy(update=own)
    ladder = [step for step in analyse(run, question).verdict.steps if step.advised]
    row.calls = row.calls or info.messages
    row.weight = row.calls if weight is None else weight
    if not ladder:
        row.error = "No format gives its messages back exactly."
        return None
    messages = info.messages * row.weight / row.calls
    first, last = ladder[0], ladder[-1]
    row.today, row.advised = first.choice, last.choice
    row.bytes_today, row.saves = first.value * messages, (first.value - last.value) * messages
    row.steps = [
        Saving(kind=step.kind, label=step.label, saves=(before.value - step.value) * messages)
        for before, step in pairwise(ladder)
        if step.kind != "today" and step.value != before.value
    ]
    row.codec_ns_today, row.codec_ns_advised = _time(first), _time(last)
    compression = last.choice.compression
    totals = {
        size.format: (message_bytes(size, compression) or 0) * messages  # type: ignore[arg-type]
        for size in run.sizes
        if size.fidelity == "exact"
    }
    assumed = question.baseline or question.baseline_compression or question.compression
    captured = None if assumed else row.captured_bytes
    return _Judged(row, totals, captured / (first.value * info.messages) if captured else 1)


def _time(step: Step) -> float | None:
    known = step.codec_ns is not None and step.compression_ns is not None
    return (step.codec_ns or 0) + (step.compression_ns or 0) if known else None


def _formats(judged: list[_Judged]) -> list[FormatTotal]:
    found = defaultdict(list)
    for each in judged:
        today = each.row.today.format if each.row.today else ""
        own = each.totals.get(today, each.row.bytes_today or 0)
        for format_id, total in each.totals.items():
            found[format_id].append((total, own))
    totals = [
        FormatTotal(
            format=id_,
            bytes=sum(total for total, _ in rows),
            own_bytes=sum(own for _, own in rows),
            larger_for=sum(total > own for total, own in rows),
        )
        for id_, rows in found.items()
        if len(rows) == len(judged)
    ]
    return sorted(totals, key=lambda each: each.bytes)


def _headline(run: Run, table: Endpoints, noun: str) -> str:
    judged = [row for row in table.items if row.saves is not None]
    if not judged:
        return "No sizes yet." if run.status in ACTIVE else "This run has no sizes to compare."
    whole = "session" if noun == "endpoint" else "files"
    today = f"the {whole}'{'s' * (noun == 'endpoint')} {byte_count(table.bytes_today)}"
    if not table.leading:
        return f"Keep what you have: no step saves enough of {today} to be worth its trouble."
    saved = f"{byte_count(table.saves)} ({percent(table.saves / table.bytes_today)})"
    sentence = f"The advised steps save {saved} of {today}."
    if len(judged) == 1:
        return sentence
    share = percent(sum(row.saves or 0 for row in judged[: table.leading]) / table.saves)
    names = wording.listing([_with_its_step(row) for row in judged[: table.leading]], 3)
    who = f"One {noun} gives" if table.leading == 1 else f"{count(table.leading, noun)} give"
    return f"{sentence} {who} {share} of the gain: {names}."


def _with_its_step(row: Endpoint) -> str:
    best = max(row.steps, key=lambda step: step.saves).label
    return f"{row.name} ({best[0].lower()}{best[1:]})"


def _details(table: Endpoints) -> Iterator[str]:
    saved, places = Counter[str](), Counter[str]()
    for step in (step for row in table.items for step in row.steps):
        saved.update({step.kind: round(step.saves)})
        places[step.kind] += 1
    for kind, words in _KIND_WORDS.items():
        if saved[kind] > 0:
            where = f"{places[kind]:,} of the {len(table.items):,} rows"
            yield f"{words} saves {byte_count(saved[kind])}, in {where}."


def _caveats(
    table: Endpoints, judged: list[_Judged], question: Question, noun: str
) -> Iterator[str]:
    if missing := [row for row in table.items if row.saves is None]:
        names = wording.listing([row.name for row in missing])
        waiting = any(row.status in ACTIVE for row in missing)
        yield f"The totals {'still ' * waiting}lack {count(len(missing), noun)}: {names}."
    if any(each.row.weight != each.row.calls for each in judged):
        yield "Calls were reweighted, so the totals are not those of the upload."
    if off := [each for each in judged if abs(each.as_captured - 1) > _CLOSE_ENOUGH]:
        off.sort(key=lambda each: -abs(each.as_captured - 1) * (each.row.bytes_today or 0))
        names = wording.listing([f"{e.row.name} ({wording.number(e.as_captured)}×)" for e in off])
        yield (
            "Today's bytes are for bodies without indentation, all compressed as most of their "
            f"bytes were. As captured, some differ: {names}."
        )
    if slight := [
        r for r in table.items if r.method and 0 < (r.saves or 0) < _HEADERS * (r.weight or 0)
    ]:
        yield (
            f"In {count(len(slight), 'row')} the steps save under {_HEADERS} B a call. Headers, "
            "which are not counted here, often take more."
        )
    if any(row.direction == "request" and _compresses(row) for row in table.items):
        yield "To compress requests, the client must do it and the server must accept it."
    if question.priority != "bytes" or question.delivery or question.travel not in _ALONE:
        yield f"The table is of bytes, each message sent alone. Ask each {noun}'s own run for more."


def _compresses(row: Endpoint) -> bool:
    return any(step.kind == "compress" for step in row.steps)
