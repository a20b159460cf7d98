"""Everything that a run's page concludes, for one question."""

from payloadbench.analysis.crossovers import crossovers
from payloadbench.analysis.end_to_end import end_to_end
from payloadbench.analysis.focus import focus_on, in_every_environment
from payloadbench.analysis.ratios import ratios
from payloadbench.analysis.trade_offs import trade_offs
from payloadbench.analysis.types import Analysis, Question
from payloadbench.analysis.verdict.verdict import verdict
from payloadbench.run import Run


def analyse(run: Run, question: Question) -> Analysis:
    focus = focus_on(run, question)
    model = end_to_end(focus)
    return Analysis(
        selection=focus.selection,
        verdict=verdict(focus, model),
        ratios=[ratio for each in in_every_environment(focus) for ratio in ratios(each)],
        end_to_end=model,
        trade_offs=trade_offs(focus),
        crossovers=crossovers(focus),
    )
