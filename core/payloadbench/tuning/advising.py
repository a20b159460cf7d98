"""From uploads to advice: propose, weigh each change, then try them all together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from msgspec.structs import replace

from payloadbench.errors import PayloadbenchError
from payloadbench.evolution.check import check_change
from payloadbench.evolution.types import Evolution
from payloadbench.formats.base import Schema
from payloadbench.formats.registry import LANGUAGES
from payloadbench.model.binding import Binder
from payloadbench.model.changes import as_results
from payloadbench.model.fidelity import Comparer
from payloadbench.model.paths import MismatchError
from payloadbench.model.types import Model, Ref
from payloadbench.prepare.bound import Bound, bind_uploaded
from payloadbench.prepare.case import Case
from payloadbench.prepare.events import Job
from payloadbench.prepare.pipeline import read_job
from payloadbench.tuning.columns import Column, columns_of
from payloadbench.tuning.editors import EDITORS
from payloadbench.tuning.editors.base import Proposal
from payloadbench.tuning.observations import observe
from payloadbench.tuning.originals import Originals
from payloadbench.tuning.proposals import Proposer
from payloadbench.tuning.savings import Specimens
from payloadbench.tuning.subject import Subject
from payloadbench.tuning.types import Advice, Piece, Plan, StoredAdvice, Total

# Each is compiled on its own.
MOST_CHANGES = 100

_GENERATED = "Advice needs real data, and this run's sample was generated from its schema."


class _NoAdviceError(Exception):
    """Says why, without quoting the upload."""


@dataclass(frozen=True)
class _Weighed:
    proposal: Proposal
    # By payload and format.
    saves: dict[tuple[str, str], float]
    evolution: Evolution


def advise(job: Job) -> StoredAdvice:
    """Raises `InputError` if the uploads cannot be used."""
    if not job.payloads:
        return StoredAdvice(notes=[_GENERATED])
    schemas = read_job(job).schemas
    advice, proposer, originals = StoredAdvice(), Proposer(), Originals(job)
    # What is said of a field comes from the schema that the user wrote, if there is one.
    for id_ in sorted(EDITORS, key=lambda id_: id_ not in schemas.uploaded):
        subject = Subject(LANGUAGES[id_], schemas)
        try:
            pieces = _Advisor(subject, advice).run(proposer)
        except _NoAdviceError as error:
            advice.notes.append(f"There is no advice for {subject.language.label}: {error}")
        except (PayloadbenchError, MismatchError):
            advice.notes.append(f"The {subject.language.label} schema could not be tuned.")
        else:
            texts = subject.bound.schema.files
            touched = dict.fromkeys(edit.file for piece in pieces for edit in piece.edits)
            sources = {path: originals.source(path, texts[path]) for path in touched}
            advice.plans |= {id_: Plan(sources=sources, pieces=pieces)} if pieces else {}
    advice.items.sort(key=lambda each: -each.saves)
    advised = {each.path for each in advice.items if each.kind not in ("packed", "field_number")}
    advice.near_misses = [m for m in proposer.near_misses.values() if m.path not in advised]
    return advice


def as_uploaded(cases: Sequence[Case]) -> list[Case]:
    """Each payload's own messages. In a sweep, one of the points may be just those."""
    real = sorted((c for c in cases if not c.synthetic), key=lambda c: (c.is_whole, c.items or 0))
    chosen = {case.payload.name: case for case in real}
    return [case for case in cases if chosen.get(case.payload.name) is case]


class _Advisor:
    def __init__(self, subject: Subject, advice: StoredAdvice) -> None:
        self.subject, self.advice, self.bound = subject, advice, subject.bound
        self.cases = as_uploaded(subject.schemas.cases)
        self.coders = {each.id: each.coder(self.bound.schema) for each in subject.formats}

    def run(self, proposer: Proposer) -> list[Piece]:
        weighed = list(filter(None, map(self.weigh, self.proposals(proposer))))
        if not weighed:
            return []
        tuned, changed = self.together(weighed)
        if kept := [each for each in weighed if changed.isdisjoint(_paths(each.proposal))]:
            if kept != weighed:
                weighed, (tuned, changed) = kept, self.together(kept)
            if changed and not changed <= self.changed_anyway():
                raise _NoAdviceError("with other types, some values would be read differently.")
            self.report(weighed, tuned)
        return [
            Piece(
                paths=_paths(each.proposal), kind=each.proposal.kind, edits=[*each.proposal.edits]
            )
            for each in kept
        ]

    def proposals(self, proposer: Proposer) -> list[Proposal]:
        schema, every = self.bound.schema, self.subject.schemas.cases
        if not schema.files:
            raise _NoAdviceError("a compiled schema has no text to change. Upload its source.")
        columns = swept = self.columns(self.cases)
        if synthetic := [case for case in every if case.synthetic]:
            swept = self.columns(self.cases + synthetic)
        if not self.advice.totals and not self.advice.observations:
            self.advice.observations = observe(schema.model, columns.values())
        editor = EDITORS[self.subject.language.id](schema)
        found = list(
            proposer.propose(editor, list(columns.values()), list(map(swept.get, columns)))
        )
        decoded = (case.payload.decoded for case in every)
        if found and any(own and own.unknown and own.format in self.coders for own in decoded):
            raise _NoAdviceError(
                "the payload has fields that its schema lacks, which would be lost."
            )
        if len(found) > MOST_CHANGES:
            self.advice.notes.append(
                f"Of {len(found):,} possible changes in {self.subject.language.label}, those to "
                f"the {MOST_CHANGES} commonest fields were tried. Tune again for the next."
            )
            found.sort(key=lambda each: -len(each.columns[0].leaves))
        return found[:MOST_CHANGES]

    def columns(self, cases: list[Case]) -> dict[tuple[str, str], Column]:
        groups = [self.bound.values[case] for case in cases]
        return columns_of(self.bound.schema.model, groups, self.bound.binder.filled)

    def own(self, case: Case, format_id: str) -> list[bytes] | None:
        """The bytes as they were uploaded, where the run measured those."""
        own = case.payload.decoded
        is_kept = case.is_whole and self.subject.language.id not in self.subject.schemas.edited
        return own.encoded if own and own.format == format_id and is_kept else None

    def weigh(self, proposal: Proposal) -> _Weighed | None:
        """None if it does not compile, or saves nothing."""
        try:
            schema = self.subject.compiled(proposal.edits)
            coders = {each.id: each.coder(schema) for each in self.subject.formats}
            binder, saves = Binder(schema.model), {}
            for group, case in enumerate(self.cases):
                specimens = Specimens(proposal, group, self.bound.schema.model, binder)
                for id_, coder in coders.items():
                    saves[case.payload.name, id_] = specimens.saving(self.coders[id_], coder)
        except (PayloadbenchError, MismatchError):
            return None
        if min(saves.values()) < 0 or not any(saves.values()):
            return None
        record = Ref(proposal.columns[0].record.name)
        base, head = (_around(each, record) for each in (self.bound.schema, schema))
        return _Weighed(proposal, saves, check_change(self.subject.language.id, base, head))

    def together(self, weighed: list[_Weighed]) -> tuple[Bound, set[str]]:
        """Binds every value to the schema with all of these changes. Gives the paths that lose."""
        cases = self.subject.schemas.cases
        edits = [edit for each in weighed for edit in each.proposal.edits]
        tuned = bind_uploaded(self.subject.language, self.subject.tuned(edits, cases), cases)
        return tuned, _changed_paths(tuned, cases)

    def changed_anyway(self) -> set[str]:
        schemas, language = self.subject.schemas, self.subject.language
        untuned = schemas.of(self.subject.formats[0]).schema
        return _changed_paths(bind_uploaded(language, untuned, schemas.cases), schemas.cases)

    def report(self, weighed: list[_Weighed], tuned: Bound) -> None:
        totals = list(self.totals(tuned))
        if any(total.tuned_bytes > total.bytes for total in totals):
            raise _NoAdviceError("padding takes back what the changes save.")
        self.advice.totals += totals
        for total in totals:
            parts = [each.saves[total.payload, total.format] for each in weighed]
            shares = _shared_out(total.bytes - total.tuned_bytes, parts)
            for each, saves in zip(weighed, shares, strict=True):
                if saves:
                    self.advice.items.append(_advice(each, total, saves))

    def totals(self, tuned: Bound) -> Iterator[Total]:
        for case in self.cases:
            old, new = (self.subject.encoded(each, case) for each in (self.bound, tuned))
            for (id_, plain), (_, after) in zip(old, new, strict=True):
                before = self.own(case, id_) or plain
                yield Total(
                    payload=case.payload.name,
                    format=id_,
                    messages=len(before),
                    bytes=sum(map(len, before)),
                    tuned_bytes=sum(map(len, after)),
                )


def _shared_out(saving: int, parts: list[float]) -> list[int]:
    """Lengths and padding change too, and narrower numbers may free a word only together."""
    parts = parts if any(parts) else [1] * len(parts)
    ends = [round(saving * part / sum(parts)) for part in accumulate(parts, initial=0)]
    return [end - start for start, end in pairwise(ends)]


def _paths(proposal: Proposal) -> list[str]:
    return proposal.columns[0].paths


def _around(schema: Schema, record: Ref) -> Schema:
    """Readers are tried on just the record that changes."""
    return replace(schema, model=Model(record, schema.model.definitions))


def _changed_paths(bound: Bound, cases: Sequence[Case]) -> set[str]:
    comparer = Comparer(bound.binder)
    found = (comparer.compare(case.plain, bound.values[case]) for case in cases)
    return {change.path for changes in found for change in as_results(changes)}


def _advice(weighed: _Weighed, total: Total, saves: int) -> Advice:
    proposal, (path, *also) = weighed.proposal, _paths(weighed.proposal)
    return Advice(
        payload=total.payload,
        format=total.format,
        path=path,
        also=also,
        kind=proposal.kind,
        saves=saves,
        saves_delivered=saves,
        wire_compatible=weighed.evolution.wire_compatible,
        old_readers=weighed.evolution.directions[0].outcome,
        change=proposal.change,
        evidence=proposal.evidence,
        caveat=proposal.caveat,
    )
