"""The second step: reads an unwrapped file with the first reader that claims it and succeeds."""

from collections.abc import Sequence
from functools import partial

from payloadbench.errors import InputError, LimitError
from payloadbench.payloads import dumps, events, xml_text
from payloadbench.payloads.captures import read_bodies
from payloadbench.payloads.envelopes import KCAT, read_raw_kcat
from payloadbench.payloads.json_text import REGISTRY, read_json, read_registry_json
from payloadbench.payloads.payload import Claim, File, Payload, Reader
from payloadbench.payloads.self_describing import guess, read_self_describing
from payloadbench.payloads.sniffing import signature, unreadable
from payloadbench.payloads.text import decode_text


def _by_name(format_: str) -> Reader:
    return Reader(
        lambda file: "sure" if file.named == format_ and not file.starts_as_json else None,
        partial(read_self_describing, format_),
    )


def _as_json(file: File) -> Claim:
    if file.media_type == "application/json":
        return "sure"
    if file.starts_as_json and (file.is_text or file.named == "json"):
        return "likely"
    return "maybe" if file.is_text or file.starts_as_json or file.named == "json" else None


def schema_claim(language: str, file: File) -> Claim:
    if file.named != "json":
        return "likely"
    if file.starts_as_json:
        # flatc has a dialect of JSON.
        return "likely" if language == "flatbuffers" else None
    return "maybe" if file.is_text else "likely"


_JSON = Reader(_as_json, read_json)
_REGISTRY = Reader(lambda file: "maybe" if REGISTRY.match(file.data) else None, read_registry_json)
_KCAT = Reader(lambda file: "maybe" if KCAT.match(file.data) else None, read_raw_kcat)
_XML = Reader(xml_text.claim, xml_text.read_xml)
_UNNAMED = Reader(lambda file: None if file.is_text else "likely", guess)


def read_payload(file: File, schemas: Sequence[Reader] = ()) -> Payload:
    """`schemas` has a reader for each kind of file that needs one of the run's, or brings one."""
    read_inner = partial(read_payload, schemas=schemas)
    if file.capture:
        return read_bodies(file, read_inner)
    texts = (_XML, _JSON, _KCAT, Reader(events.claim, partial(events.read_events, read_inner)))
    plain = (_by_name("msgpack"), _by_name("cbor"), *texts, _REGISTRY, *schemas, _UNNAMED)
    hex_, base64 = dumps.readers(partial(_read, readers=plain))
    return _read(file, (hex_, *plain[:-1], base64, plain[-1]))


def _read(file: File, readers: Sequence[Reader]) -> Payload:
    if not file.data or (file.is_text and not decode_text("", file.data, "replace").strip()):
        detail = f"{file.name} is empty (line 1 has no value)."
        raise InputError("Empty payload", detail, file=file.name)
    failures: dict[Claim, list[InputError]] = {"sure": [], "likely": [], "maybe": []}
    claims = [(reader.claim(file), reader.read) for reader in readers if not signature(file.data)]
    for claim, read in [each for each in claims if each[0] == "sure"][:1] or claims:
        try:
            if claim and (payload := read(file)):
                return payload
        except LimitError:
            raise
        except InputError as error:
            failures[claim].append(error)
    if not (errors := failures["sure"] or failures["likely"]):
        raise unreadable(file, next(iter(failures["maybe"]), None))
    # Whichever reader got furthest found the real fault.
    best = max(errors, key=lambda error: error.line or 0)
    detail = " ".join(error.detail for error in errors)
    raise best if best.line or len(errors) == 1 else InputError(best.title, detail, file=file.name)
