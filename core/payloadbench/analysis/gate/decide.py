"""The gate. The API, the pages and `payloadbench check` all get their answer from `gate`."""

from collections.abc import Iterator
from dataclasses import dataclass

from payloadbench.analysis import wording
from payloadbench.analysis.comparison.compare import compare
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.types import Comparison
from payloadbench.analysis.gate.costs import cost_checks
from payloadbench.analysis.gate.readers import reader_checks, that_matters
from payloadbench.analysis.gate.sizes import budget_checks, fidelity_checks, growth_checks
from payloadbench.analysis.gate.types import Check, Gate, Rules
from payloadbench.evolution.summary import BREAKS
from payloadbench.run import ACTIVE, Run, Together


@dataclass(frozen=True)
class Baseline:
    # None when it is missing, or when none was asked for.
    side: Side | None
    # Which it is and why, or why there is none.
    note: str
    required: bool = True


def gate(head: Side, baseline: Baseline, rules: Rules, together: Together | None = None) -> Gate:
    base = baseline.side
    answer = Gate(
        status="pending",
        summary="",
        head=head.label,
        baseline=base.label if base else None,
        baseline_note=baseline.note,
        rules=rules,
    )
    if waiting := _waiting_for(head, base, together):
        answer.summary = f"Waiting for {waiting}."
        return answer
    budgets = budget_checks(head.run, rules, head.deliveries)
    if head.run.status != "done":
        answer.checks = [
            Check(kind="run", status="error", subject="The run", message=fate(head.run))
        ]
    elif base is None:
        missing = [_no_baseline("is missing", rules)] if baseline.required else []
        answer.checks = [*missing, *budgets]
    elif base.run.status != "done":
        answer.checks = [_no_baseline(fate(base.run), rules), *budgets]
    else:
        comparison = compare(base, head, together)
        answer.checks = list(_against(base.run, head, comparison, rules, together))
        answer.sizes = comparison.sizes
        for size in answer.sizes:
            size.deliveries = [each for each in size.deliveries if each.way == rules.way]
        known = set(base.run.unfilled)
        answer.unfilled = [path for path in head.run.unfilled if path not in known]
        _add_readers(answer, head)
    # A part of a split run can fail by itself, and would then pass as one that is gone.
    answer.checks += [
        Check(
            kind="run",
            status="error",
            subject=skip.payload,
            message=f"failed: {skip.reason.rstrip('.')}",
        )
        for skip in head.run.skipped
        if skip.payload and not (skip.format or skip.codec) and head.run.status == "done"
    ]
    _conclude(answer)
    _tell_of_readers(answer)
    return answer


def _waiting_for(head: Side, base: Side | None, together: Together | None) -> str | None:
    if head.run.status in ACTIVE:
        return "the run to finish"
    if head.run.status != "done":
        return None
    if base and base.run.status in ACTIVE:
        return "the baseline to finish"
    if any(side and side.deliveries is None for side in (head, base)):
        return "the deliveries to be measured"
    if together and together.status in ACTIVE:
        return "the two runs to be measured together"
    if head.compatibility and head.compatibility.status == "pending":
        return "each schema to read the other's messages"
    return None


def _add_readers(answer: Gate, head: Side) -> None:
    answer.compatibility = that_matters(head.compatibility, answer.rules)
    checks = list(reader_checks(answer.compatibility, answer.rules)) if answer.compatibility else []
    if answer.rules.breaking == "fail":
        # The first failure makes the headline.
        broken = [check for check in checks if check.status == "fail"]
        answer.checks = [*broken, *answer.checks, *(c for c in checks if c not in broken)]
    else:
        answer.warnings = [check for check in checks if check.status == "warn"]


def _tell_of_readers(answer: Gate) -> None:
    """A headline must not praise a change that does harm, even where the rules let it pass."""
    found = answer.compatibility
    if found and found.status == "breaks" and not answer.warnings:
        answer.summary = answer.summary.replace("Failed:", f"Failed: {BREAKS}", 1)
    elif found and answer.warnings:
        warning = f"Warning: {BREAKS} {found.summary}" if found.languages else found.summary
        parts = [answer.summary, warning]
        answer.summary = " ".join(reversed(parts) if answer.status == "pass" else parts)


def fate(run: Run) -> str:
    """As in "The run <was cancelled>"."""
    return f"failed: {run.error.detail.rstrip('.')}" if run.error else f"was {run.status}"


def _no_baseline(why: str, rules: Rules) -> Check:
    return Check(
        kind="baseline",
        status="skipped" if rules.allow_missing_baseline else "error",
        subject="Growth",
        message=f"was not checked, because the baseline {why}",
    )


def _against(
    base: Run, side: Side, comparison: Comparison, rules: Rules, together: Together | None
) -> Iterator[Check]:
    head, compression = side.run, rules.way.compression
    uploaded = {s.format for s in (*base.schemas, *head.schemas) if s.origin == "uploaded"}
    formats = set(rules.formats) or uploaded or {"json"}
    growth = list(growth_checks(comparison.sizes, formats, rules, side.deliveries))
    yield from growth
    if all(check.status == "skipped" for check in growth):
        yield _no_baseline("shares no payload in a gated format with this run", rules)
    for absent in sorted(set(rules.formats) - {size.format for size in comparison.sizes}):
        subject = wording.format_label(absent)
        message = "is gated, but neither run encoded it"
        yield Check(kind="growth", status="error", subject=subject, message=message)
    levels = [run.options.levels.model_dump().get(compression) for run in (base, head)]
    if levels[0] != levels[1]:
        message = f"used {compression} level {levels[0]}, and this run {levels[1]}"
        yield Check(kind="baseline", status="error", subject="The baseline", message=message)
    yield from budget_checks(head, rules, side.deliveries)
    yield from fidelity_checks(comparison.sizes, head, rules.formats)
    yield from cost_checks(comparison.measurements, formats, rules, together)


def _conclude(answer: Gate) -> None:
    failed, errors, passed, skipped = (
        [check for check in answer.checks if check.status == status]
        for status in ("fail", "error", "pass", "skipped")
    )
    if failed:
        more = f" {wording.count(len(failed) - 1, 'more check')} failed." if failed[1:] else ""
        answer.status, answer.summary = "fail", f"Failed: {failed[0].sentence}{more}"
    elif errors:
        answer.status, answer.summary = "error", f"No verdict. {errors[0].sentence}"
    elif any(check.kind == "growth" for check in passed):
        more = f", and skipped {len(skipped):,}" if skipped else ""
        answer.status, answer.summary = (
            "pass",
            f"Passed {wording.count(len(passed), 'check')}{more}.",
        )
    else:
        budgets = wording.count(len(passed), "budget")
        answer.status = "pass"
        answer.summary = f"Passed {budgets}. With no baseline, growth was not checked."
