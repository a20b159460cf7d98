"""Everything that a run's page concludes, for one question."""

from payloadbench.analysis.crossovers import crossovers
from payloadbench.analysis.curves import curves
from payloadbench.analysis.end_to_end import end_to_end
from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.focus import focus_on, in_every_environment
from payloadbench.analysis.partial_reads import partial_reads
from payloadbench.analysis.ratios import ratios
from payloadbench.analysis.trade_offs import trade_offs
from payloadbench.analysis.types import Analysis, Question
from payloadbench.analysis.verdict.verdict import verdict
from payloadbench.analysis.worth import worth
from payloadbench.run import Run


def analyse(run: Run | Evidence, question: Question) -> Analysis:
    focus = focus_on(run, question)
    model = end_to_end(focus)
    found = verdict(focus, model)
    return Analysis(
        selection=focus.selection,
        verdict=found,
        ratios=[ratio for each in in_every_environment(focus) for ratio in ratios(each)],
        end_to_end=model,
        trade_offs=trade_offs(focus),
        crossovers=crossovers(focus),
        curves=curves(focus),
        partial_reads=partial_reads(focus),
        worth=worth(question, found.steps),
        pending=focus.evidence.pending,
    )
