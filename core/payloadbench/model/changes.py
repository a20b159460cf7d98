"""Differences between a document and what came back, grouped by path and kind."""

from typing import Literal, TypeAlias

from payloadbench.model.numbers import NUMBERS
from payloadbench.model.paths import path_of, show
from payloadbench.model.types import Document
from payloadbench.results import Change

Kind: TypeAlias = Literal["dropped", "added", "rounded", "changed"]
# By steps and kind: how many, and the first as an example. None where nothing differs.
Changes: TypeAlias = dict[tuple[str, Kind], tuple[int, str]] | None


def changed(sent: Document, got: Document) -> Changes:
    numbers = type(sent) in NUMBERS and type(got) in NUMBERS and sent != got
    is_rounded = numbers and got == got and abs(got) != float("inf")
    return {("", "rounded" if is_rounded else "changed"): (1, f"{show(sent)} → {show(got)}")}


def dropped(sent: Document) -> Changes:
    return {("", "dropped"): (1, show(sent))}


def added(got: Document) -> Changes:
    return {("", "added"): (1, show(got))}


def merge(into: Changes, step: str, found: Changes) -> Changes:
    """`into` with the changes that were found one step further down."""
    for (steps, kind), (count, example) in (found or {}).items():
        into = into or {}
        before, first = into.get((step + steps, kind), (0, example))
        into[step + steps, kind] = (before + count, first)
    return into


def as_results(changes: Changes) -> list[Change]:
    """The most frequent first."""
    rows = [
        Change(path=path_of(steps), kind=kind, count=count, example=example)
        for (steps, kind), (count, example) in (changes or {}).items()
    ]
    return sorted(rows, key=lambda row: -row.count)
