from payloadbench.analysis.gate.sizes import budget_checks
from payloadbench.analysis.gate.types import Rules
from tests.support.figures import run_of, size


def test_a_sweep_s_budgets_are_for_its_counts_and_not_the_whole_sample():
    sizes = [size("json", 900), size("json", 90, items=1), size("json", 900, payload="b.json")]
    checks = budget_checks(run_of(sizes), Rules(budgets={"json": 100}))
    assert [(check.subject, check.status) for check in checks] == [
        ("a.json at 1 item as JSON", "pass"),
        ("b.json as JSON", "fail"),
    ]
