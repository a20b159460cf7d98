"""Advice on a run's schemas, as parts of a report."""

from collections.abc import Iterator

from payloadbench.analysis import wording
from payloadbench.exports.document import Section, Table
from payloadbench.tuning.types import Advice, AdviceList, Sending, Total

NOT_TIMED = (
    "Tuned codecs are timed to and from their schema's values, such as 16 bytes or an integer: "
    "turning those into text is not counted."
)
_SCOPE = (
    "Every value of the upload comes back as it was written, but the advice holds only for the "
    f"data seen. {NOT_TIMED}"
)
_READERS = {"fine": "read it", "loses": "lose it", "misreads": "misread it", "fails": "fail"}


def summary(total: Total) -> str:
    before, after = (size / total.messages for size in (total.bytes, total.tuned_bytes))
    return (
        f"With types that fit the data, {wording.format_label(total.format)} takes "
        f"{wording.byte_count(after)} a message in place of {wording.byte_count(before)}: "
        f"{wording.percent(1 - after / before)} less."
    )


def tuning(advice: AdviceList, sending: Sending, payload: str | None = None) -> Iterator[Section]:
    """A table for each format, of one payload or of all."""
    totals = [total for total in advice.totals if payload in (None, total.payload)]
    several = len({total.payload for total in totals}) > 1
    for total in totals:
        place = (total.payload, total.format)
        if rows := [each for each in advice.items if (each.payload, each.format) == place]:
            title = f"Types that fit: {wording.format_label(total.format)}"
            title += f", {total.payload}" * several
            yield Section(title, text=summary(total), table=_table(rows, total, sending))
    points = [
        *dict.fromkeys(each.caveat for each in advice.items if each.caveat),
        *(
            f"Not {miss.kind} at {miss.path}: {miss.reason}"
            + (f" It is {miss.example}." if miss.example else "")
            for miss in advice.near_misses
        ),
        *(f"{each.path}: {each.text}" for each in advice.observations),
        *advice.notes,
    ]
    if points or totals:
        yield Section("About the types", text=_SCOPE * bool(totals), points=points)


def _table(rows: list[Advice], total: Total, sending: Sending) -> Table:
    def each_message(saves: int | None) -> str:
        return "" if saves is None else f"{saves / total.messages:,.1f} B"

    header = ["Path", "Change", "Evidence", "Old readers", "Saves a message"]
    header += [f"Sent {sending.way.label}"] * (not sending.is_plain)
    cells = [
        [
            row.path,
            row.change or row.kind,
            row.evidence,
            _READERS[row.old_readers],
            each_message(row.saves),
            each_message(row.saves_delivered),
        ][: len(header)]
        for row in rows
    ]
    return Table(header, cells, text_columns=4)
