"""Turns payloads into cases: each payload whole, and at every point of a sweep."""

from payloadbench.errors import InputError
from payloadbench.formats.registry import LANGUAGES, coder_for
from payloadbench.limits import Limits
from payloadbench.model.binding import Binder
from payloadbench.model.documents import survey
from payloadbench.model.paths import listed, path_of
from payloadbench.model.types import Document
from payloadbench.payloads.payload import Payload
from payloadbench.prepare.avro_json import without_tags
from payloadbench.prepare.bound import bind_uploaded
from payloadbench.prepare.case import Case
from payloadbench.prepare.inputs import Inputs
from payloadbench.prepare.sweeps import lists
from payloadbench.prepare.sweeps.scaling import Scaler
from payloadbench.results import PayloadInfo, RunOptions

MESSAGES = "(messages)"

_FEW_ITEMS = 20


def make_cases(
    inputs: Inputs, options: RunOptions, limits: Limits
) -> tuple[list[Case], list[PayloadInfo], list[str]]:
    points = sorted(set(options.sweep))
    limits.check("max_sweep_points", len(points), "The number of sweep points")
    cases: list[Case] = []
    infos, notes, swept = [], [], False
    for payload in inputs.payloads:
        path, scaler = _choose(payload, options.sweep_path if points else None)
        whole = Case(payload, payload.documents, _plain(inputs, payload.documents), payload.survey)
        infos.append(_info(payload, path, scaler))
        if points and scaler:
            swept = True
            cases += [whole] * (not _is_a_point(scaler, points))
            cases += _sweep(inputs, whole, scaler, points, limits)
            notes += _synthetic_note(payload, scaler, points)
        else:
            cases.append(whole)
            notes += [f"{payload.name} has no list to scale, and was measured as it is."] * bool(
                points
            )
    if points and not swept:
        raise _no_list(inputs.payloads[0], options.sweep_path)
    return cases, infos, notes


def _plain(inputs: Inputs, documents: list[Document]) -> list[Document]:
    avro = inputs.schemas.get("avro")
    return without_tags(avro.model, documents) if avro else documents


def _choose(payload: Payload, wanted: str | None) -> tuple[str | None, Scaler | None]:
    found = lists.lists_in(payload.documents)
    location = lists.named(found, wanted) if wanted else lists.largest(found)
    if location is not None:
        return path_of(lists.steps_of(location)), Scaler(payload, location)
    if len(payload.documents) > 1 and wanted in (None, MESSAGES):
        return MESSAGES, Scaler(payload, None)
    return None, None


def _is_a_point(scaler: Scaler, points: list[int]) -> bool:
    """Whether one of the points is the payload as uploaded, which need not be measured twice."""
    lengths = {len(items) for items in scaler.lists if items is not None}
    # A binary payload may hold more than its documents do, and a point has only those.
    is_plain = not (scaler.payload.decoded or scaler.payload.own_format or scaler.payload.markup)
    return is_plain and len(lengths) == 1 and lengths <= set(points)


def _sweep(
    inputs: Inputs, whole: Case, scaler: Scaler, points: list[int], limits: Limits
) -> list[Case]:
    scaler.check_size(points[-1], limits)
    # What is wrong with the real items must not be blamed on synthetic ones.
    for id_, schema in inputs.schemas.items():
        bind_uploaded(LANGUAGES[id_], schema, [whole])
    binders = [Binder(s.model, coder_for(LANGUAGES[id_], s)) for id_, s in inputs.schemas.items()]

    def check(documents: list[Document]) -> None:
        for binder in binders:
            for document in _plain(inputs, documents):
                binder.bind(document)

    scaler.grow(points[-1], check)
    scaled = {count: scaler.at(count) for count in points}
    return [
        Case(
            whole.payload,
            found,
            _plain(inputs, found),
            survey(found),
            count,
            count > scaler.shortest,
        )
        for count, found in scaled.items()
    ]


def _synthetic_note(payload: Payload, scaler: Scaler, points: list[int]) -> list[str]:
    if points[-1] <= scaler.shortest:
        return []
    note = f"Beyond its own {scaler.shortest:,}, the items of {payload.name} are synthetic."
    if len(scaler.real) < _FEW_ITEMS:
        note += " So few say little of how real ones vary: compressed sizes may be far too small."
    return [note]


def _info(payload: Payload, path: str | None, scaler: Scaler | None) -> PayloadInfo:
    return PayloadInfo(
        name=payload.name,
        kind=payload.kind,
        format=payload.format,
        compression=payload.compression,
        uploaded_bytes=payload.uploaded_bytes,
        messages=len(payload.documents),
        values=payload.survey.values,
        generated=payload.generated,
        sweep_path=path,
        sweep_length=scaler.shortest if scaler else None,
    )


def _no_list(payload: Payload, wanted: str | None) -> InputError:
    paths = [path_of(lists.steps_of(location)) for location in lists.lists_in(payload.documents)]
    detail = f"{payload.name} has no list with items{f' at {wanted}' if wanted else ''}."
    if paths:
        detail += f" Set `sweep_path` to one of: {listed(paths)}."
    return InputError("Nothing to sweep", detail, file=payload.name)
