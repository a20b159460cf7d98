"""The changes that a schema's columns allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from payloadbench.model.exact import EXACT_TYPES
from payloadbench.model.floats import are_float32, shortest_float32
from payloadbench.model.types import INTEGER_RANGES, Model, Scalar, Value, innermost
from payloadbench.tuning.columns import Column
from payloadbench.tuning.editors.base import Editor, Proposal
from payloadbench.tuning.recognising import Fit, Miss, counted, recognise
from payloadbench.tuning.types import AdviceKind, NearMiss

_NEW_WORD = "A new word needs a new member, and readers that know it before it is sent."
_NEW_RANGE = "A number beyond this type needs a wider one."
_NEW_STYLE = "A value that is written differently would not come back as it was."


@dataclass(frozen=True)
class _Option:
    kind: AdviceKind
    to: Scalar | list[str]
    evidence: str
    caveat: str = ""
    holds: str = ""
    wire: dict[Value, Value] = field(default_factory=dict)


class Proposer:
    """One serves all languages, which mostly have the same columns."""

    def __init__(self) -> None:
        self.near_misses: dict[str, NearMiss] = {}
        self._known: dict[tuple[Value, ...], Fit | Miss | None] = {}

    def propose(
        self, editor: Editor, columns: Sequence[Column], swept: Sequence[Column | None]
    ) -> Iterator[Proposal]:
        """`swept` has each column with a sweep's synthetic items too, which must also fit."""
        for column, more in zip(columns, swept, strict=True):
            if proposal := self._retyped(editor, column, more or column):
                yield proposal
        yield from editor.own_proposals(columns)

    def _retyped(self, editor: Editor, column: Column, whole: Column) -> Proposal | None:
        layout, name = column.record.layout, column.field.name
        # A union's branch is chosen by the value, so another type could take other values.
        if layout in ("union", "choice") or (layout, name) == ("entry", "key"):
            return None
        scalar, seen, every = innermost(column.field.type), column.leaves, whole.leaves
        if wrapped := _wrapped(editor.model, column):
            scalar = wrapped
            seen, every = ([value["value"] for value in values] for values in (seen, every))
        if not isinstance(scalar, Scalar) or scalar.logical not in (None, "uuid") or not seen:
            return None
        option = self._option(editor, column.paths[0], scalar, seen, every)
        if wrapped:
            evidence = f"{counted(len(seen), 'value')} each carry a message's tag and length."
            base = option or _Option("wrapper", scalar, "")
            evidence = f"{evidence} {base.evidence}".strip()
            option = _Option("wrapper", base.to, evidence, base.caveat, base.holds, base.wire)
        if option is None:
            return None
        if column.field.default:
            reason = "The schema gives it a default, which would have to change with it."
            self._missed(column.paths[0], Miss(option.kind, reason))
            return None
        is_single = column.field.type == innermost(column.field.type)
        loses_zero = scalar.kind == "string" and column.field.presence == "implicit"
        optional = bool(wrapped) or (is_single and loses_zero and not whole.is_always_set)
        if not (found := editor.retype(column, option.to, optional)):
            return None
        change = f"{found.old} → {found.new}" + f", holding {option.holds}" * bool(option.holds)
        change += ", an enum" * isinstance(option.to, list)
        return Proposal(
            option.kind, [column], found.edits, change, option.evidence, option.caveat, option.wire
        )

    def _option(
        self, editor: Editor, path: str, scalar: Scalar, seen: list[Value], every: list[Value]
    ) -> _Option | None:
        if scalar.kind in INTEGER_RANGES:
            return _integer(editor, scalar, every, len(seen))
        if scalar.kind not in ("string", "float32", "float64"):
            return None
        written = seen, every
        if scalar.kind == "float32":
            written = list(map(shortest_float32, seen)), list(map(shortest_float32, every))
        found, overall = map(self._recognised, written)
        if isinstance(found, Miss):
            self._missed(path, found)
        elif found and isinstance(overall, Fit) and overall.kind == found.kind:
            wire = {old: overall.wire[new] for old, new in zip(every, written[1], strict=True)}
            return _fitting(editor, Fit(found.kind, wire, found.evidence, overall.form), every)
        elif found:
            self._missed(path, Miss(found.kind, "The sweep's synthetic items would not fit."))
        if scalar.kind == "float64" and editor.has_float32 and are_float32(every):
            evidence = f"{counted(len(seen), 'value')}, none finer than a 32-bit float."
            return _Option("float", Scalar("float32"), evidence, "A finer one would be rounded.")
        return None

    def _recognised(self, values: list[Value]) -> Fit | Miss | None:
        # Zeros go by their text, or -0.0 would pass for 0.0.
        key = tuple(value or (repr(value),) for value in values)
        if key not in self._known:
            self._known[key] = recognise(values)
        return self._known[key]

    def _missed(self, path: str, miss: Miss) -> None:
        near = NearMiss(path=path, kind=miss.kind, reason=miss.reason, example=miss.example)
        self.near_misses.setdefault(path, near)


def _wrapped(model: Model, column: Column) -> Scalar | None:
    """What a field of one of Protobuf's wrapper types holds."""
    record = model.record(column.field.type)
    if record and record.layout == "wrapper" and record.name.startswith("google.protobuf."):
        return record.fields[0].type if isinstance(record.fields[0].type, Scalar) else None
    return None


def _integer(editor: Editor, now: Scalar, numbers: list[int], count: int) -> _Option | None:
    best = editor.integer(numbers, now)
    if best == now:
        return None
    values = counted(count, "value")
    bits = max(max(numbers), ~min(numbers)).bit_length()
    evidence = f"{values}, of at most {counted(bits, 'bit')}."
    if negative := sum(number < 0 for number in numbers[:count]):
        evidence = f"{values}, {negative:,} of them negative, of at most {counted(bits, 'bit')}."
    return _Option("integer", best, evidence, _NEW_RANGE * (best.kind != now.kind))


def _fitting(editor: Editor, fit: Fit, values: list[Value]) -> _Option:
    if fit.form is None:
        words = sorted(fit.wire, key=fit.wire.__getitem__)
        return _Option("enum", words, fit.evidence, _NEW_WORD, "", fit.wire)
    exact = EXACT_TYPES[fit.kind]
    if exact.wire is bytes:
        to = Scalar("bytes")
    else:
        to = editor.integer([fit.wire[value] for value in values])
        # Times only grow, and days stay small.
        kind = {"timestamp": "int64", "date": "int32"}.get(fit.kind, to.kind)
        to = replace(to, kind=kind)
    holds = exact.holds(fit.form.style)
    return _Option(
        fit.kind, replace(to, logical=fit.form), fit.evidence, _NEW_STYLE, holds, fit.wire
    )
