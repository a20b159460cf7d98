"""Reads MessagePack and CBOR, which need no schema."""

from payloadbench.errors import InputError, LimitError
from payloadbench.formats import cbor, msgpack
from payloadbench.formats.allowance import Allowance
from payloadbench.formats.cbor.reading import CycleError
from payloadbench.formats.marks import Marks
from payloadbench.model.paths import MismatchError
from payloadbench.payloads.counting import check_cbor, check_msgpack
from payloadbench.payloads.payload import File, Payload
from payloadbench.results import FORMAT_LABELS

_LOSES = ", and are lossy where those do not say everything"
_FORMATS = {"msgpack": (check_msgpack, msgpack.SYNTAX), "cbor": (check_cbor, cbor.SYNTAX)}


def guess(file: File) -> Payload | None:
    """Nearly any bytes are some scalars in either format, so every message must be a container."""
    found, over = [], []
    for format_ in ("msgpack", "cbor") * (file.data[0] >= 0x80):
        try:
            found.append(read_self_describing(format_, file))
        except LimitError as error:
            # Bytes of the one format can look endless in the other.
            over.append(error)
        except InputError:
            pass
    found = [each for each in found if set(map(type, each.documents)) <= {dict, list}]
    found = [each for each in found if not (each.marks and each.marks.losses)] or found
    if len(found) > 1:
        detail = "reads both as MessagePack and as CBOR. End its name with .msgpack or .cbor."
        raise InputError("Ambiguous payload", f"{file.name} {detail}", file=file.name)
    if over and not found:
        raise over[0]
    return found[0] if found else None


def read_self_describing(format_: str, file: File) -> Payload:
    name, data, limits, label = file.name, file.data, file.limits, FORMAT_LABELS[format_]
    check, syntax = _FORMATS[format_]
    check(name, data, limits)
    parser, items = syntax.parser(data, Allowance(name, limits)), []
    try:
        while parser.at < len(data):
            items.append(parser.message())
        documents = [document for document, _ in items]
        marks = Marks.of_messages(documents, (marks for _, marks in items))
        loses = marks and marks.losses
    except RecursionError:
        raise limits.refusal("max_depth", f"The nesting in {name}") from None
    except MismatchError as error:
        where = f"in message {len(items) + 1}, " * bool(items) + str(error)
        if isinstance(error, CycleError):
            detail = f"{name} cannot be measured: {where}."
            raise InputError(f"Circular {label}", detail, file=name) from None
        raise InputError(
            f"Invalid {label}", f"{name} is not {label}: {where}.", file=name
        ) from None
    notes = []
    if marks:
        notes.append(
            f"{name} has tags, extension types or keys that are not strings. {label} keeps them. "
            f"Other formats get their values{_LOSES * bool(loses)}."
        )
    return Payload(
        name,
        label,
        documents,
        format_,
        notes=notes,
        own_format=format_,
        own_bytes=len(data),
        marks=marks,
    )
