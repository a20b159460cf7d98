"""Outcomes as JUnit XML: a suite for each benchmark, and a case for each check."""

from xml.etree import ElementTree

from payloadbench.analysis.gate.decide import fate
from payloadbench.analysis.gate.types import Check
from payloadbench.exports.text import printable
from payloadbench_cli.client.outcome import Outcome

_ELEMENTS = {"fail": "failure", "error": "error", "skipped": "skipped"}
_COUNTS = {"fail": "failures", "error": "errors", "skipped": "skipped"}


def to_junit(outcomes: list[Outcome]) -> str:
    root = ElementTree.Element("testsuites", name="payloadbench")
    for outcome in outcomes:
        name = printable(outcome.run.name)
        gate = outcome.gate
        checks = ([*gate.checks, *gate.warnings] if gate else []) or [_ran(outcome)]
        suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(checks)))
        for status, attribute in _COUNTS.items():
            suite.set(attribute, str(sum(check.status == status for check in checks)))
        for check in checks:
            title = printable(f"{check.kind}: {check.subject.rstrip(',')}")
            case = ElementTree.SubElement(suite, "testcase", classname=name, name=title)
            if check.status == "warn":
                # JUnit has no warnings, and a failure would fail the pipelines that read it.
                warning = printable(f"Warning: {check.sentence}")
                ElementTree.SubElement(case, "system-out").text = warning
            elif check.status in _ELEMENTS:
                sentence = printable(check.sentence)
                found = ElementTree.SubElement(case, _ELEMENTS[check.status], message=sentence)
                note = printable(gate.baseline_note) if gate else ""
                found.text = "\n".join(filter(None, [sentence, note, outcome.run.url]))
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _ran(outcome: Outcome) -> Check:
    return Check(kind="run", status=outcome.status, subject="The run", message=fate(outcome.run))
