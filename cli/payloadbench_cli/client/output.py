"""Printing outcomes, writing reports, and the exit code."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.types import Comparisons
from payloadbench.errors import InputError
from payloadbench.exports.comparison_report import comparison_report, gate_report
from payloadbench.exports.document import Document
from payloadbench.exports.endpoint_report import endpoint_report
from payloadbench.exports.markdown import escape, to_markdown
from payloadbench.exports.run_report import run_report
from payloadbench.exports.text import printable
from payloadbench_cli.client import screen
from payloadbench_cli.client.junit import to_junit
from payloadbench_cli.client.options import Style
from payloadbench_cli.client.outcome import Outcome, overall, pool_coverage

EXIT_CODES = {"pass": 0, "fail": 1, "error": 2}
_COLOURS = {"pass": "green", "fail": "red", "error": "yellow"}
_STYLES: dict[str, Style] = {".md": "markdown", ".xml": "junit", ".json": "json"}


def check_reports(reports: list[Path] | None) -> None:
    """Before the work, so that a typing mistake does not waste it."""
    for path in reports or []:
        if path.suffix.lower() not in _STYLES:
            raise InputError("Unknown report", f"{path} must end in {', '.join(_STYLES)}.")


def deliver(outcomes: list[Outcome], style: Style, reports: list[Path] | None) -> int:
    pool_coverage(outcomes)
    if style == "text":
        for index, outcome in enumerate(outcomes):
            if index:
                print()
            screen.show(_document(outcome), _COLOURS[outcome.status])
            if outcome.run.url:
                print(f"\n{outcome.run.url}")
        if outcomes[1:]:
            print(f"\n{printable(_overview(outcomes))}")
    else:
        sys.stdout.buffer.write(_WRITERS[style](outcomes).encode())
    for path in reports or []:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_WRITERS[_STYLES[path.suffix.lower()]](outcomes), encoding="utf-8")
    return EXIT_CODES[overall(outcomes)]


def _overview(outcomes: list[Outcome]) -> str:
    """Among many benchmarks, the few that need a look."""
    groups = {
        "Failed": [each for each in outcomes if each.status == "fail"],
        "No verdict": [each for each in outcomes if each.status == "error"],
        "Warnings about readers": [each for each in outcomes if each.gate and each.gate.warnings],
    }
    passed = sum(each.status == "pass" for each in outcomes)
    return f"{passed:,} of {wording.count(len(outcomes), 'benchmark')} passed." + "".join(
        f" {title}: {wording.listing([each.run.name for each in group], 10)}."
        for title, group in groups.items()
        if group
    )


def _document(outcome: Outcome) -> Document:
    """A gate that has a baseline tells what changed. Otherwise the run speaks for itself."""
    results = run_report(outcome.run, outcome.question, brief=True, analysis=outcome.analysis)
    if outcome.endpoints:
        results = endpoint_report(outcome.run, outcome.endpoints, brief=True)
    if outcome.gate is None:
        return results
    document = gate_report(outcome.gate, sizes=outcome.comparison is None)
    if comparison := outcome.comparison:
        runs = [comparison.base, comparison.head]
        # The gate has told of readers already, as far as its rules ask.
        comparison = comparison.model_copy(update={"compatibility": None})
        compared = comparison_report(Comparisons(runs=runs, comparisons=[comparison]))
        sections = [*document.sections, *compared.sections]
        return replace(document, caveats=compared.caveats, sections=sections)
    shown = [s for s in results.sections if s.title != "Size" or not outcome.gate.sizes]
    return replace(document, sections=[*document.sections, *shown])


def _markdown(outcomes: list[Outcome]) -> str:
    overview = f"**{escape(_overview(outcomes))}**\n\n" if outcomes[1:] else ""
    return overview + "\n".join(
        to_markdown(_document(each))
        + (f"\n[Open the run](<{each.run.url}>)\n" * bool(each.run.url))
        for each in outcomes
    )


def _json(outcomes: list[Outcome]) -> str:
    benchmarks = [
        {
            "name": each.run.name,
            "status": each.status,
            "run": each.run.model_dump(mode="json"),
            "analysis": each.analysis and each.analysis.model_dump(mode="json"),
            "endpoints": each.endpoints and each.endpoints.model_dump(mode="json"),
            "gate": each.gate and each.gate.model_dump(mode="json"),
            "comparison": each.comparison and each.comparison.model_dump(mode="json"),
        }
        for each in outcomes
    ]
    return json.dumps({"status": overall(outcomes), "benchmarks": benchmarks}, indent=2) + "\n"


_WRITERS: dict[Style, Callable[[list[Outcome]], str]] = {
    "markdown": _markdown,
    "json": _json,
    "junit": to_junit,
}
