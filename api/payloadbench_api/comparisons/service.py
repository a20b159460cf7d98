"""Comparing runs, from no more than their reader may see."""

from payloadbench.analysis.comparison.compare import compare_all
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.comparison.types import Comparisons
from payloadbench_api.views import ComparisonView, RunView


def side_of(view: RunView) -> Side:
    # Only figures that were measured together are tested, so a run's own samples are no use.
    return Side(view.run(samples=False), view.breakdowns(), view.schemas())


def compare_views(compared: ComparisonView) -> Comparisons:
    # A run compared with itself would have its samples tested against themselves.
    distinct = len({view.id for view in compared.views}) > 1
    sides = [side_of(view) for view in compared.views]
    return compare_all(sides, compared.together() if distinct else None)
