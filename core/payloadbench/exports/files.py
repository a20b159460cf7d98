"""A run or a comparison as a file of the kind asked for."""

from dataclasses import dataclass
from typing import Literal

from payloadbench.analysis.answer import analyse
from payloadbench.analysis.comparison.types import Comparisons
from payloadbench.analysis.endpoints import Endpoints
from payloadbench.analysis.evidence import Evidence
from payloadbench.analysis.types import Analysis, Question
from payloadbench.delivery.types import Deliveries
from payloadbench.exports.comparison_report import comparison_report
from payloadbench.exports.document import Document
from payloadbench.exports.endpoint_report import endpoint_report
from payloadbench.exports.markdown import to_markdown
from payloadbench.exports.run_report import run_report
from payloadbench.exports.spreadsheet import comparisons_csv, endpoints_csv, run_csv
from payloadbench.exports.text import file_name
from payloadbench.exports.web_page import to_html
from payloadbench.results import Result
from payloadbench.run import Run
from payloadbench.tuning.types import AdviceList

Kind = Literal["html", "csv", "json", "md"]

MEDIA_TYPES: dict[Kind, str] = {
    "html": "text/html",
    "csv": "text/csv",
    "json": "application/json",
    "md": "text/markdown",
}


@dataclass(frozen=True)
class Export:
    name: str
    media_type: str
    text: str


class _AnalysedRun(Result):
    run: Run
    analysis: Analysis
    deliveries: Deliveries | None
    advice: AdviceList | None


class _SplitRun(Result):
    run: Run
    endpoints: Endpoints


def export_run(source: Run | Evidence, question: Question, kind: Kind) -> Export:
    evidence = Evidence.of(source)
    run = evidence.run
    if kind == "csv":
        text = run_csv(run, evidence.deliveries, evidence.advice)
    elif kind == "json":
        analysis = analyse(evidence, question)
        whole = _AnalysedRun(
            run=run, analysis=analysis, deliveries=evidence.deliveries, advice=evidence.advice
        )
        text = whole.model_dump_json(indent=2)
    else:
        text = _written(run_report(evidence, question), kind)
    return Export(file_name(run.name, kind), MEDIA_TYPES[kind], text)


def export_endpoints(run: Run, table: Endpoints, kind: Kind) -> Export:
    if kind == "csv":
        text = endpoints_csv(table)
    elif kind == "json":
        text = _SplitRun(run=run, endpoints=table).model_dump_json(indent=2)
    else:
        text = _written(endpoint_report(run, table), kind)
    return Export(file_name(run.name, kind), MEDIA_TYPES[kind], text)


def export_comparisons(compared: Comparisons, kind: Kind) -> Export:
    if kind == "csv":
        text = comparisons_csv(compared)
    elif kind == "json":
        text = compared.model_dump_json(indent=2)
    else:
        text = _written(comparison_report(compared), kind)
    return Export(file_name(f"comparison {compared.runs[0].name}", kind), MEDIA_TYPES[kind], text)


def _written(document: Document, kind: Kind) -> str:
    return to_html(document) if kind == "html" else to_markdown(document)
