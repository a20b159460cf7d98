"""From a job to the jobs of its parts, each with only its own bodies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from payloadbench.compression import COMPRESSORS
from payloadbench.errors import InputError, LimitError
from payloadbench.formats.protobuf.framing import grpc_compression, grpc_frames
from payloadbench.limits import Limits
from payloadbench.model.paths import listed
from payloadbench.payloads.archives import gunzip
from payloadbench.payloads.envelopes import Opener
from payloadbench.payloads.exchanges import Body, BodyKind, Exchange, exchanges
from payloadbench.payloads.json_text import read_json
from payloadbench.payloads.payload import File, Payload
from payloadbench.payloads.project_files import project_file
from payloadbench.payloads.reading import read_payload
from payloadbench.payloads.routes import Router, most_exact_first
from payloadbench.payloads.self_describing import guess, read_self_describing
from payloadbench.payloads.unwrapping import ARCHIVES, unwrap
from payloadbench.payloads.xml_text import read_xml
from payloadbench.prepare.events import Job
from payloadbench.results import Levels, RunOptions
from payloadbench.splitting.grouping import Group, Ledger, group
from payloadbench.splitting.matching import UploadedTypes
from payloadbench.splitting.naming import is_named
from payloadbench.splitting.types import LeftOut, Part, Piece, Remainder


def split(job: Job) -> Iterator[Piece | Remainder]:
    options, limits, ledger = job.options, job.limits, Ledger()
    types = UploadedTypes(job)
    calls: list[Exchange] = []
    files: dict[str, File] = {}
    uploads = (File(each.name, each.content, limits) for each in job.payloads)
    for file in unwrap(uploads, ARCHIVES):
        if options.split == "endpoint" and (found := exchanges(file)) is not None:
            calls += found
        elif is_named(file.name, file.name, options.skip):
            ledger.add("skipped", Part(route=file.name))
        elif project_file(file):
            ledger.add("project-file", Part(route=file.name))
        else:
            files[f"{len(files)}/{file.name}" if file.name in files else file.name] = file
            limits.check("max_endpoints", len(files), "The number of files to split")

    router = Router(calls, [*most_exact_first(options.routes), *most_exact_first(types.routes)])
    groups = group(calls, router, options, partial(_checked, limits, types.has_protobuf), ledger)
    _check_count(list(groups.values()), len(files), limits)
    if not groups and not files:
        raise _nothing_found(ledger.listed())
    pieces = [_of_endpoint(name, each, job) for name, each in groups.items()]
    pieces += [_piece(name, file.data, Part(route=name), options) for name, file in files.items()]
    for piece in pieces:
        file = File(piece.name, piece.content, limits)
        payload = _opened(file, piece, types) if options.payload_path or job.schemas else None
        described, piece.options.message = types.match(file, payload, piece)
        yield replace(piece, described=described)
    yield Remainder(ledger.listed(), [*types.notes(), *_unused(options, pieces, ledger.listed())])


def _opened(file: File, piece: Piece, types: UploadedTypes) -> Payload | None:
    """Its messages, if they can be read without a schema. One that lacks the path stays whole."""
    opener = Opener(file, read_payload)
    with suppress(InputError):
        whole = read_payload(file)
        with suppress(InputError):
            return opener.opened(whole, piece.options.payload_path, types.schemas)
        if opener.failure is None:
            piece.options.payload_path = None
            return opener.opened(whole, None, types.schemas)
    return None


def _checked(limits: Limits, has_protobuf: bool, body: Body) -> Body | str:
    """One body that was cut short must not fail its endpoint."""
    try:
        body = replace(body, data=gunzip("A body", body.data, limits))
        if body.kind == "binary" and body.data:
            body = replace(body, kind=_kind_of(File("A body", body.data, limits), has_protobuf))
        if body.kind == "json" and body.data.strip():
            read_json(File("A body", body.data, limits))
        elif body.kind == "xml" and body.data.strip():
            read_xml(File("A body", body.data, limits))
        elif body.kind in ("msgpack", "cbor"):
            read_self_describing(body.kind, File("A body", body.data, limits))
    except LimitError:
        raise
    except InputError:
        return "unrecorded"
    if body.kind not in ("grpc", "protobuf"):
        return body if body.data.strip() else Body(body.kind)
    if not has_protobuf:
        return "schema"
    # Framed anew, which also drops gRPC-Web's trailers: they are headers.
    messages = grpc_frames("A body", body.data, limits) if body.kind == "grpc" else [body.data]
    if messages is None:
        return "error" if body.data.startswith(b"\x80") else "unrecorded"
    frames = b"".join(b"\0" + len(each).to_bytes(4) + each for each in messages)
    own = grpc_compression(body.data) if body.kind == "grpc" else None
    return Body(body.kind, frames * any(messages), own or body.compression)


def _kind_of(message: File, has_protobuf: bool) -> BodyKind:
    if message.starts_as_json and message.is_text:
        return "json"
    found = None if has_protobuf else guess(message)
    return "protobuf" if found is None else "cbor" if found.format == "cbor" else "msgpack"


def _of_endpoint(name: str, found: Group, job: Job) -> Piece:
    kind, bodies = found.bodies[0].kind, found.bodies
    content = {"json": b"\n", "xml": b"\n", "events": b"\n\n"}.get(kind, b"").join(
        body.data for body in bodies
    )
    if kind in ("json", "xml"):
        found.part.captured_bytes = _captured(bodies, job.options.levels)
    carried: Counter[str] = Counter()
    for body in bodies:
        carried[body.compression or "none"] += len(body.data)
    options = job.options.model_copy(update={"sent_with": carried.most_common(1)[0][0]})
    # Some bytes read as either of these two.
    return _piece(name + f".{kind}" * (kind in ("msgpack", "cbor")), content, found.part, options)


def _captured(bodies: Sequence[Body], levels: Levels) -> int:
    packers = {name: COMPRESSORS[name].at_level(level) for name, level in levels}
    return sum(len(packers.get(body.compression or "", bytes)(body.data)) for body in bodies)


def _piece(name: str, content: bytes, part: Part, options: RunOptions) -> Piece:
    # A part is timed only once it is picked.
    own = options.model_dump(exclude={"split", "hosts", "routes", "skip", "time", "profile"})
    return Piece(name, content, part, RunOptions(**own, profile="size"), described=False)


def _check_count(groups: list[Group], files: int, limits: Limits) -> None:
    if len(groups) + files > limits.max_endpoints:
        refusal = limits.refusal("max_endpoints", "The number of endpoints")
        folders = Counter(each.part.route.rpartition("/")[0] for each in groups)
        ((folder, count),) = folders.most_common(1)
        hint = f"{count:,} are under {folder}/. If those are ids, add the route {folder}/{{id}}."
        raise LimitError(refusal.title, f"{refusal.detail} {hint}" if count > 1 else refusal.detail)


def _nothing_found(left_out: list[LeftOut]) -> InputError:
    counts: Counter[str] = Counter()
    for row in left_out:
        counts[row.why] += row.calls
    detail = "Nothing in the upload has a body to measure. Save a capture with its content."
    if counts:
        reasons = "; ".join(f"{why} ({calls:,})" for why, calls in counts.items())
        detail = f"Everything was left out. {reasons}."
    if hosts := list(dict.fromkeys(row.host for row in left_out if row.reason == "host")):
        detail += f" The capture's hosts are {listed(list(filter(None, hosts)), 10)}."
    return InputError("Nothing to split", detail)


def _unused(options: RunOptions, pieces: list[Piece], left_out: list[LeftOut]) -> Iterator[str]:
    """A correction that changes nothing is probably mistyped."""
    seen = {piece.part.route for piece in pieces} | {row.route or "" for row in left_out}
    for route in sorted(set(options.routes) - {route.partition("#")[0] for route in seen}):
        yield f"No call matches the route {route}."
    if options.skip and not any(row.reason == "skipped" for row in left_out):
        yield f"Nothing matches {listed(options.skip, 5)}, so nothing was left out for it."
    if options.payload_path and not any(piece.options.payload_path for piece in pieces):
        yield f"No part has anything at {options.payload_path}, so each was measured whole."
    for pattern in options.time:
        if not any(is_named(piece.name, piece.part.route, [pattern]) for piece in pieces):
            yield f"Nothing to time matches {pattern}."
